package dev.rowferry.agent.run;

import dev.rowferry.agent.apply.Apply;
import dev.rowferry.agent.apply.Target;
import dev.rowferry.agent.copy.LocalCopy;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stands before a target, and turns deltas into whole snapshots for the tables that need all their
 * rows. It keeps a local copy of each, as the logs have it.
 */
final class WholeTables implements Target {
  private final Target target;
  private final Path folder;
  private final RunOptions options;

  /** The folder is this target's alone. */
  WholeTables(Target target, Path folder, RunOptions options) {
    this.target = target;
    this.folder = folder;
    this.options = options;
  }

  @Override
  public String name() {
    return target.name();
  }

  @Override
  public Optional<Position> position() {
    return target.position();
  }

  @Override
  public Map<String, String> notes() {
    return target.notes();
  }

  @Override
  public boolean needsWhole(TargetPlan plan) {
    return !plan.shaping().takesDeltas() || target.needsWhole(plan);
  }

  @Override
  public Set<TableName> stale(List<TargetPlan> plans) {
    Set<TableName> stale = new HashSet<>(target.stale(plans));
    List<TargetPlan> whole = plans.stream().filter(this::needsWhole).toList();
    Position at = whole.isEmpty() ? null : position().orElse(null);
    whole.stream()
        .filter(plan -> at == null || !copy(plan).has(at.manifestHash()))
        .map(TargetPlan::name)
        .forEach(stale::add);
    return stale;
  }

  private LocalCopy copy(TargetPlan plan) {
    return new LocalCopy(folder.resolve(Fingerprint.of(plan.name())));
  }

  @Override
  public Apply begin(@Nullable Position from, List<TargetPlan> plans) {
    List<TargetPlan> whole = plans.stream().filter(this::needsWhole).toList();
    if (Files.exists(folder)) {
      // Rows should not linger here once the job no longer needs them.
      plans.stream()
          .filter(plan -> !needsWhole(plan))
          .forEach(plan -> copy(plan).keepOnly(List.of()));
    }
    if (whole.isEmpty()) {
      return target.begin(from, plans);
    }
    List<TargetPlan> uncopied =
        whole.stream()
            .filter(plan -> from != null && !copy(plan).has(from.manifestHash()))
            .toList();
    Set<TableName> lost =
        uncopied.stream().map(TargetPlan::name).collect(Collectors.toCollection(HashSet::new));
    if (!lost.isEmpty()) {
      lost.removeAll(target.stale(plans));
    }
    return new Copying(
        target.begin(from, plans), from == null ? null : from.manifestHash(), whole, lost);
  }

  private record Staged(LocalCopy.Update update, RowStream out) {}

  private final class Copying implements Apply {
    private final Apply apply;
    private final @Nullable String from;
    private final List<TargetPlan> whole;

    /** Tables that the target has in good order, but whose copy is gone. */
    private final Set<TableName> lost;

    private final Map<TableName, Staged> staged = new LinkedHashMap<>();

    Copying(Apply apply, @Nullable String from, List<TargetPlan> whole, Set<TableName> lost) {
      this.apply = apply;
      this.from = from;
      this.whole = whole;
      this.lost = lost;
    }

    @Override
    public BiConsumer<Change, RowBatch> stage(TargetPlan plan, TableHeader header) {
      if (!needsWhole(plan)) {
        return apply.stage(plan, header);
      }
      LocalCopy copy = copy(plan);
      boolean complete = header.content() == Content.SNAPSHOT && !header.partial();
      String earlier = !complete && from != null && copy.has(from) ? from : null;
      if (!complete
          && earlier == null
          && (header.content() == Content.DELTA
              || (lost.contains(plan.name())
                  && !options.has(RunOptions.Flag.RESYNC, plan.name())))) {
        throw new Failure(
            "The local copy of "
                + plan.name()
                + " for `"
                + name()
                + "` is lost, and the log does not have all of its rows",
            "Restore the home folder; or run with --resync, which keeps only the rows that are sent again");
      }
      BiConsumer<Change, RowBatch> inner =
          apply.stage(
              plan,
              new TableHeader(
                  header.schema(),
                  Content.SNAPSHOT,
                  false,
                  header.maxDeletes(),
                  header.deletesConfirmed()));
      RowStream out = plan.shaping().withinLimit(folder, rows -> inner.accept(Change.UPSERT, rows));
      LocalCopy.Update update =
          earlier == null
              ? copy.replace(plan.input(), out)
              : copy.change(earlier, plan.input(), out);
      staged.put(plan.name(), new Staged(update, out));
      return update::add;
    }

    @Override
    public void keep(Map<String, String> notes) {
      apply.keep(notes);
    }

    @Override
    public void commit(Position position) {
      String to = position.manifestHash();
      for (TargetPlan plan : whole) {
        Staged table = staged.get(plan.name());
        if (table != null) {
          table.update().finish(to);
          table.out().finish();
        } else if (from != null) {
          copy(plan).carry(from, to);
        }
      }
      apply.commit(position);
      whole.forEach(plan -> copy(plan).keepOnly(List.of(to)));
    }

    @Override
    public void close() {
      try {
        for (Staged table : staged.values()) {
          table.update().close();
          table.out().close();
        }
      } finally {
        apply.close();
      }
    }
  }
}
