package dev.rowferry.agent.run;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.apply.Apply;
import dev.rowferry.agent.apply.Target;
import dev.rowferry.agent.plan.DeleteGuard;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.plan.TargetPlanner;
import dev.rowferry.agent.shape.MaskRecord;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.shape.Shapes;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.Manifest;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.RefusedLog;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Brings one target up to the head of a feed. */
final class Writer {
  private static final String EPOCH_NOTE = "epoch";

  private final Run run;
  private final Feed feed;
  private final TargetSpec spec;
  private final Target target;
  private final Path scratch;
  private final Tally tally = new Tally();
  private @Nullable Position position;
  private boolean changed;
  private List<TargetPlan> lastPlans = List.of();
  private @Nullable String masks;

  Writer(Run run, Feed feed, TargetSpec spec, Target target, Path scratch) {
    this.run = run;
    this.feed = feed;
    this.spec = spec;
    int index = run.job().targets().indexOf(spec);
    this.target =
        new WholeTables(
            target, scratch.resolve("copies").resolve(Integer.toString(index)), run.options());
    this.scratch = scratch;
    position = target.position().orElse(null);
    requireCurrentEpoch();
  }

  /**
   * Asked after the position, so a successor that commits later makes this writer's commit fail.
   */
  private void requireCurrentEpoch() {
    long epoch = run.options().epoch();
    if (epoch != 0
        && position != null
        && Long.parseLong(target.notes().getOrDefault(EPOCH_NOTE, "0")) > epoch) {
      throw new Failure(
          "The job has moved to another agent, which has written to `" + target.name() + "`",
          "Leave the job to the agent that now holds it");
    }
  }

  Target target() {
    return target;
  }

  @Nullable Position position() {
    return position;
  }

  Tally tally() {
    return tally;
  }

  boolean changed() {
    return changed;
  }

  List<TargetPlan> plan(List<TableSchema> tables) {
    if (position == null) {
      TargetPlanner.checkNames(spec, tables);
    }
    List<TargetPlan> plans = run.plan(spec, tables);
    lastPlans = plans;
    List<Shape> shapes = plans.stream().map(TargetPlan::shaping).toList();
    // The masked table may have been renamed at the source, and so match none of the job's names.
    masks =
        Shapes.mayMask(spec)
            ? MaskRecord.next(
                target.notes().get(Notes.TARGET_MASKS), shapes, run.maskSecret(spec), run.options())
            : null;
    return plans;
  }

  /** Commits, with the records of the masks under which these rows were written. */
  void commit(Apply apply, Manifest log, Position to) {
    Map<String, String> notes = new HashMap<>();
    if (masks != null) {
      notes.put(Notes.TARGET_MASKS, masks);
    }
    if (run.job().source() != null && log.notes().containsKey(Notes.SOURCE_MASKS)) {
      notes.put(Notes.SOURCE_MASKS, log.notes().get(Notes.SOURCE_MASKS));
    }
    if (run.options().epoch() != 0) {
      notes.put(EPOCH_NOTE, Long.toString(run.options().epoch()));
    }
    apply.keep(notes);
    apply.commit(to);
  }

  /** Applies every log after this one, or with null the newest base and all after it. */
  void applyAfter(@Nullable Position start) {
    applyAll(new Waiting(run, feed, feed.backlog(start), Long.MAX_VALUE));
  }

  void applyAll(Waiting waiting) {
    int mostLogs = Integer.MAX_VALUE;
    while (waiting.load()) {
      Fold fold = new Fold(waiting.remove());
      if (!waiting.isEmpty() && !TargetPlanner.wantsEachLog(spec, fold.schemas())) {
        extend(fold, waiting, mostLogs);
      }
      try {
        applyWithLaterLogsIfNeeded(fold, waiting, mostLogs);
      } catch (DeleteGuard.Tripped e) {
        // Logs that each pass the guard may add up to more than it allows.
        if (fold.logs().size() == 1) {
          throw e;
        }
        waiting.putBack(fold.logs());
        mostLogs = fold.logs().size() / 2;
      }
    }
  }

  private boolean extend(Fold fold, Waiting waiting, int mostLogs) {
    int before = fold.logs().size();
    if (!waiting.isEmpty() && TargetPlanner.folds(spec, fold.schemas())) {
      while (!waiting.isEmpty()
          && fold.logs().size() < mostLogs
          && !fold.isFull()
          && fold.takes(waiting.element())) {
        fold.add(waiting.remove());
      }
    }
    return fold.logs().size() > before;
  }

  /** A later log may mend the row that an earlier one fails on. */
  private void applyWithLaterLogsIfNeeded(Fold fold, Waiting waiting, int mostLogs) {
    while (true) {
      try {
        List<TargetPlan> plans = plan(fold.schemas());
        plans.forEach(plan -> tally.list(plan.name()));
        Set<TableName> stale = target.stale(plans);
        apply(
            fold,
            plans.stream().filter(plan -> serves(fold, plan, stale)).toList(),
            plan -> true,
            fold.last().position());
        return;
      } catch (PassingFault | RefusedLog e) {
        throw e;
      } catch (Failure e) {
        if (Thread.currentThread().isInterrupted() || !waiting.load()) {
          throw e;
        }
        if (!TargetPlanner.folds(spec, fold.schemas()) && applyInTurn(fold, waiting)) {
          return;
        }
        if (!extend(fold, waiting, mostLogs)) {
          throw e;
        }
      }
    }
  }

  /**
   * Where logs cannot be folded, applies a failed one and those after it in one transaction.
   * Returns false if there is no such way to go on.
   */
  private boolean applyInTurn(Fold failed, Waiting waiting) {
    List<Fold> logs = new ArrayList<>(List.of(failed));
    while (waiting.load() && new Fold(waiting.element()).schemas().equals(failed.schemas())) {
      logs.add(new Fold(waiting.remove()));
    }
    List<TargetPlan> all = plan(failed.schemas());
    if (logs.size() == 1 || run.isDry() || all.stream().anyMatch(target::needsWhole)) {
      return false;
    }
    Set<TableName> stale = new HashSet<>(target.stale(all));
    List<TargetPlan> plans =
        all.stream()
            .filter(plan -> logs.stream().anyMatch(log -> serves(log, plan, stale)))
            .toList();
    Manifest last = logs.get(logs.size() - 1).last();
    Tally applied = new Tally();
    try (Apply apply = target.begin(position, plans)) {
      for (Fold log : logs) {
        if (!apply.nextLog()) {
          return false;
        }
        List<TargetPlan> served = plans.stream().filter(plan -> serves(log, plan, stale)).toList();
        served.forEach(plan -> stale.remove(plan.name()));
        stage(log, served, apply, applied);
      }
      commit(apply, last, last.position());
    }
    tally.add(applied);
    applied(last.position());
    return true;
  }

  /** A stale table waits for its rebuild, unless this brings all of its rows. */
  private static boolean serves(Fold fold, TargetPlan plan, Set<TableName> stale) {
    return !stale.contains(plan.name())
        || fold.table(plan.name()).header().content() == Content.SNAPSHOT;
  }

  /** If no log has done so, gives the rows that a mirror rejected another try. */
  Writer retryRejects() {
    Position at = position;
    if (at == null
        || changed
        || run.isDry()
        || lastPlans.stream().noneMatch(TargetPlan::keepsRejects)) {
      return this;
    }
    Map<String, String> notes = target.notes();
    if (notes.containsKey(Apply.OWED_ROWS)) {
      Set<TableName> stale = target.stale(lastPlans);
      try (Apply apply =
          target.begin(at, lastPlans.stream().filter(p -> !stale.contains(p.name())).toList())) {
        apply.keep(notes);
        apply.commit(at);
      }
      changed = !Objects.equals(notes.get(Apply.OWED_ROWS), target.notes().get(Apply.OWED_ROWS));
    }
    return this;
  }

  /** Rebuilds, from the newest base, the tables that deltas cannot keep right. */
  void rebuildStale() {
    Position at = position;
    Optional<ChangeLog> current = at == null ? Optional.empty() : feed.read(at.sequence());
    if (at == null || current.isEmpty()) {
      return;
    }
    List<TargetPlan> plans = plan(new Fold(current.get()).schemas());
    plans.forEach(plan -> tally.list(plan.name()));
    Set<TableName> stale = new HashSet<>(target.stale(plans));
    plans.stream()
        .map(TargetPlan::name)
        .filter(name -> !run.options().tables().isEmpty() && run.options().has(Flag.RESYNC, name))
        .forEach(stale::add);
    Fold history = stale.isEmpty() || run.isDry() ? null : Fold.sinceBase(feed, at);
    if (history != null) {
      run.progress()
          .notice(
              "Rebuilding %s in `%s` from the newest base".formatted(names(stale), target.name()));
      apply(history, plans, plan -> stale.contains(plan.name()), at);
    }
  }

  private static String names(Set<TableName> tables) {
    return tables.stream().map(TableName::toString).sorted().collect(joining(", "));
  }

  private void apply(Fold fold, List<TargetPlan> plans, Predicate<TargetPlan> wanted, Position to) {
    Tally applied = new Tally();
    try (Apply apply = run.isDry() ? new DryApply() : target.begin(position, plans)) {
      stage(fold, plans.stream().filter(wanted).toList(), apply, applied);
      commit(apply, fold.last(), to);
    }
    tally.add(applied);
    applied(to);
  }

  private void stage(Fold fold, List<TargetPlan> plans, Apply apply, Tally applied) {
    for (TargetPlan plan : plans) {
      Fold.Table table = fold.table(plan.name());
      if (table.hasChanges()) {
        table.read(scratch, applied.counting(plan.name(), apply.stage(plan, table.header())));
      }
    }
  }

  /** Notes that the target has committed this position. */
  void applied(Position to) {
    if (!run.isDry()) {
      position = to;
      changed = true;
    }
  }

  private static final class DryApply implements Apply {
    @Override
    public BiConsumer<Change, RowBatch> stage(TargetPlan plan, TableHeader header) {
      return (change, rows) -> {};
    }

    @Override
    public void keep(Map<String, String> notes) {}

    @Override
    public void commit(Position position) {}

    @Override
    public void close() {}
  }
}
