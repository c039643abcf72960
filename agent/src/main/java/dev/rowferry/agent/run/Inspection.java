package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.apply.Script;
import dev.rowferry.agent.capture.SavedWatermark;
import dev.rowferry.agent.capture.SourceLogs;
import dev.rowferry.agent.capture.StateStore;
import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Dialects;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.plan.TargetPlanner;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.subset.SubsetCount;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Subscribe;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a job would read and make, from the same plans that a run uses. */
public final class Inspection {
  public record Preview(
      TableSchema schema, @Nullable String target, RowBatch rows, @Nullable SubsetCount count) {}

  private final Run run;

  Inspection(Run run) {
    this.run = run;
  }

  /** The first rows of each table, after shaping; for a writer, from the newest base. */
  public List<Preview> preview(int rows) {
    if (run.job().source() == null) {
      return onFeed(feed -> previewBase(feed, rows));
    }
    try (SourceSnapshot source = run.openSource()) {
      List<TablePlan> plans = run.plan(source, null);
      Previews previews = new Previews(run, plans.stream().map(TablePlan::schema).toList(), rows);
      return plans.stream().flatMap(plan -> previews.of(plan, source).stream()).toList();
    }
  }

  private List<Preview> previewBase(Feed feed, int rows) {
    ChangeLog base = feed.newestBase().orElseThrow(() -> empty(feed));
    Previews previews = new Previews(run, new Fold(base).schemas(), rows);
    return base.manifest().tables().stream()
        .flatMap(table -> previews.of(base, table).stream())
        .toList();
  }

  /** The script for an engine, by the first target's options if the job has a target. */
  public List<String> script(String dialect, Script.Existing existing) {
    List<TargetSpec> targets = run.job().targets();
    TargetSpec target = targets.isEmpty() ? TargetSpec.of(dialect) : targets.get(0);
    Dialect named = Dialects.named(dialect);
    return Script.of(plan(target, schemas()), named, existing);
  }

  /** Each database target's script, by its connection's name. */
  public Map<String, List<String>> scripts(Script.Existing existing) {
    return perTarget((plans, database) -> Script.of(plans, database, existing));
  }

  /** Makes the targets' tables, and returns what it ran. */
  public Map<String, List<String>> execute(Script.Existing existing) {
    return perTarget((plans, database) -> Script.execute(plans, database, existing));
  }

  private Map<String, List<String>> perTarget(
      BiFunction<List<TargetPlan>, Database, List<String>> work) {
    if (run.job().targets().isEmpty()) {
      throw new InvalidInput("The job has no target", "Name an engine with --dialect");
    }
    List<TableSchema> schemas = schemas();
    Map<String, List<String>> scripts = new LinkedHashMap<>();
    for (TargetSpec target : run.job().targets()) {
      if (run.connections().get(target.connection()) instanceof DatabaseSpec) {
        scripts
            .computeIfAbsent(target.connection(), name -> new ArrayList<>())
            .addAll(
                work.apply(plan(target, schemas), run.database(target.connection(), Access.WRITE)));
      }
    }
    return scripts;
  }

  private List<TargetPlan> plan(TargetSpec target, List<TableSchema> schemas) {
    TargetPlanner.checkNames(target, schemas);
    return run.plan(target, schemas);
  }

  /** What a DBA must run at the source for the job's `capture`. */
  public List<String> sourceScript() {
    try (SourceSnapshot source = openSource();
        SourceLogs logs = new SourceLogs(run.progress())) {
      logs.find(source, run.plan(source, null), null, run.job().name());
      return logs.script();
    }
  }

  public List<SavedWatermark> watermarks() {
    return resetWatermarks(table -> false, table -> true);
  }

  /** Returns what they were. */
  public List<SavedWatermark> resetWatermarks(Predicate<TableName> tables) {
    return resetWatermarks(tables, tables);
  }

  private List<SavedWatermark> resetWatermarks(
      Predicate<TableName> reset, Predicate<TableName> shown) {
    try (SourceSnapshot source = openSource();
        JobFolder folder =
            JobFolder.lock(
                run.home(),
                run.job(),
                run.job().publish() == null ? source.address() : ReaderJob.identity(run));
        StateStore state = StateStore.open(folder.state())) {
      state.browse();
      List<SavedWatermark> saved =
          source.tables().keySet().stream()
              .map(TableSchema::name)
              .filter(shown)
              .flatMap(table -> SavedWatermark.of(state, table).stream())
              .toList();
      saved.stream().filter(mark -> reset.test(mark.table())).forEach(mark -> mark.reset(state));
      return saved;
    }
  }

  private SourceSnapshot openSource() {
    if (run.job().source() == null) {
      throw new InvalidInput(
          "The job has no source", "Ask this of the reader that publishes its feed");
    }
    return run.openSource();
  }

  /** The tables as the next log would have them; for a writer, as the last one has. */
  public List<TableSchema> schemas() {
    if (run.job().source() == null) {
      return onFeed(
          feed ->
              new Fold(
                      feed.head()
                          .flatMap(head -> feed.read(head.sequence()))
                          .orElseThrow(() -> empty(feed)))
                  .schemas());
    }
    try (SourceSnapshot source = run.openSource()) {
      return run.plan(source, null).stream().map(TablePlan::schema).toList();
    }
  }

  private <T> T onFeed(Function<Feed, T> work) {
    Subscribe subscribe = requireNonNull(run.job().subscribe());
    FolderSpec drop = run.connections().folder(subscribe.drop());
    try (Folder files = Folders.open(drop)) {
      return work.apply(run.feed(files, drop, subscribe.feed()));
    }
  }

  private static Failure empty(Feed feed) {
    return new Failure("There is no log yet in " + feed, "Run the reader first");
  }
}
