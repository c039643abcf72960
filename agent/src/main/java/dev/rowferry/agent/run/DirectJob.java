package dev.rowferry.agent.run;

import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.plan.TargetPlanner;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.work.Task;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.LogTable;
import dev.rowferry.store.log.Part;
import dev.rowferry.store.log.PartReader;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A reader and its writers over a private drop, whose logs go once every target has them. */
final class DirectJob {
  /**
   * A target, as it stood before the read.
   *
   * @param served whether the drop has the logs that it lacks
   * @param snapshots the tables that it needs whole
   */
  private record Standing(
      Writer writer, List<TargetPlan> plans, boolean served, Set<TableName> snapshots) {}

  private final Run run;
  private final Outcomes outcomes;

  DirectJob(Run run) {
    this.run = run;
    outcomes = new Outcomes(run.progress());
  }

  RunReport run() {
    run.job().targets().forEach(target -> run.connections().writable(target.connection()));
    run.connectAhead(Access.WRITE);
    try (SourceSnapshot source = run.openSource();
        JobFolder folder = JobFolder.lock(run.home(), run.job(), source.address())) {
      Feed feed = run.privateFeed(folder.path());
      List<TablePlan> plans = run.plan(source, feed);
      return Engine.withSoundState(
          folder,
          () -> {
            try (Reader reader = new Reader(run, feed, folder)) {
              feed.deleteDrafts(reader.head());
              List<Standing> targets = look(feed, reader.head(), folder, source.address(), plans);
              return replicate(source, plans, feed, reader, targets);
            }
          });
    }
  }

  private List<Standing> look(
      Feed feed, @Nullable Position head, JobFolder folder, String origin, List<TablePlan> plans) {
    List<TableSchema> schemas = plans.stream().map(TablePlan::schema).toList();
    List<Task<Standing>> looks = new ArrayList<>();
    for (int i = 0; i < run.job().targets().size(); i++) {
      int index = i;
      TargetSpec spec = run.job().targets().get(i);
      TargetPlanner.checkNames(spec, schemas);
      looks.add(
          Task.start(
              "look",
              () ->
                  look(
                      new Writer(run, feed, spec, run.openTarget(index, origin), folder.path()),
                      feed,
                      head,
                      schemas)));
    }
    List<Standing> targets = outcomes.await(looks);
    if (targets.isEmpty()) {
      outcomes.throwAny();
    }
    return targets;
  }

  private Standing look(
      Writer writer, Feed feed, @Nullable Position head, List<TableSchema> schemas) {
    Position position = writer.position();
    List<TargetPlan> plans = writer.plan(schemas);
    Set<TableName> snapshots = new HashSet<>(writer.target().stale(plans));
    boolean served = head != null && feed.serves(position, head);
    if (served && !Objects.equals(position, head)) {
      // Or a target that keeps failing would add a snapshot to the drop with every run.
      feed.backlog(position).logs().stream()
          .flatMap(log -> log.manifest().tables().stream().map(LogTable::header))
          .filter(header -> header.content() == Content.SNAPSHOT)
          .forEach(header -> snapshots.remove(header.schema().name()));
    }
    if (!served) {
      schemas.forEach(schema -> snapshots.add(schema.name()));
    }
    return new Standing(writer, plans, served, snapshots);
  }

  private RunReport replicate(
      SourceSnapshot source,
      List<TablePlan> plans,
      Feed feed,
      Reader reader,
      List<Standing> targets) {
    Set<TableName> snapshots = new HashSet<>();
    List<LiveStaging> live = new ArrayList<>();
    List<Writer> behind = new ArrayList<>();
    for (Standing target : targets) {
      snapshots.addAll(target.snapshots());
      if (target.served() && !Objects.equals(target.writer().position(), reader.head())) {
        behind.add(target.writer());
      } else {
        live.add(new LiveStaging(target.writer(), target.plans()));
      }
    }
    RunReport report = reader.publish(source, plans, snapshots, new Followers(live));
    if (!run.isDry()) {
      outcomes.await(
          behind.stream().map(writer -> Task.start("write", () -> catchUp(writer))).toList());
      outcomes.await(
          targets.stream()
              .map(Standing::writer)
              .filter(writer -> Objects.equals(writer.position(), reader.head()))
              .map(writer -> Task.start("write", writer::retryRejects))
              .toList());
      if (targets.size() == run.job().targets().size()) {
        deleteApplied(feed, reader.head(), targets);
      }
    }
    outcomes.throwAny();
    boolean applied = targets.stream().anyMatch(target -> target.writer().changed());
    return new RunReport(
        report.sequence(), report.changed() || applied, report.tables(), report.bytes(), List.of());
  }

  private static Writer catchUp(Writer writer) {
    writer.applyAfter(writer.position());
    return writer;
  }

  private void deleteApplied(Feed feed, @Nullable Position head, List<Standing> targets) {
    if (head != null
        && outcomes.allWell()
        && targets.stream().anyMatch(t -> t.writer().changed())) {
      feed.deleteThrough(head.sequence());
    }
  }

  /** The targets that stage the log as it is made. */
  private final class Followers implements Reader.Listener {
    private final List<LiveStaging> live;
    private final List<Task<LiveStaging>> tasks = new ArrayList<>();

    Followers(List<LiveStaging> live) {
      this.live = live;
    }

    @Override
    public void begun() {
      live.forEach(staging -> tasks.add(Task.start("write", () -> follow(staging))));
    }

    private static LiveStaging follow(LiveStaging staging) {
      staging.follow();
      return staging;
    }

    @Override
    public void changing(TableHeader table) {
      live.forEach(staging -> staging.changing(table));
    }

    @Override
    public void sealed(PartReader log, TableHeader table, Part part) {
      live.forEach(staging -> staging.sealed(log, table, part));
    }

    @Override
    public void published(ChangeLog log) {
      live.forEach(staging -> staging.published(log));
    }

    @Override
    public void ended() {
      live.forEach(LiveStaging::ended);
      outcomes.await(tasks);
    }
  }
}
