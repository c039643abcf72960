package dev.rowferry.agent.verify;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.apply.DatabaseTarget;
import dev.rowferry.agent.apply.HeldRows;
import dev.rowferry.agent.plan.DeleteGuard;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Shelf;
import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The changes that would make one table right, as shaped rows and keys. */
public final class Repair {
  private final TargetPlan plan;
  private final Expected expected;
  private final Supplier<HeldRows> table;
  private final Verdict verdict;
  private final @Nullable Shelf upserts;
  private final @Nullable Shelf deletes;
  private boolean everyRow;
  private boolean complete = true;

  /** Without a file, the rows are not kept. */
  Repair(
      TargetPlan plan,
      Expected expected,
      Supplier<HeldRows> table,
      Verdict verdict,
      @Nullable SpillFile file) {
    this.plan = plan;
    this.expected = expected;
    this.table = table;
    this.verdict = verdict;
    upserts = file == null ? null : new Shelf(file);
    deletes = file == null ? null : new Shelf(file);
  }

  void add(Finding.Kind kind, RowBatch rows) {
    Operation operation = plan.options().operation();
    boolean refused =
        (kind == Finding.Kind.DIFFERENT && operation == Operation.INSERT)
            || (kind == Finding.Kind.MISSING && operation == Operation.UPDATE);
    Shelf shelf = kind == Finding.Kind.EXTRA ? deletes : upserts;
    if (refused && rows.size() > 0) {
      cannotMendAll();
    } else if (shelf != null) {
      shelf.add(rows);
    }
  }

  void needsEveryRow() {
    everyRow = true;
  }

  void cannotMendAll() {
    complete = false;
  }

  Expected expected() {
    return expected;
  }

  Supplier<HeldRows> table() {
    return table;
  }

  Shelf upserts() {
    return requireNonNull(upserts);
  }

  public TargetPlan plan() {
    return plan;
  }

  public Verdict verdict() {
    return verdict;
  }

  /** Whether keys are not enough to name the rows, so that the table must be sent again. */
  public boolean takesEveryRow() {
    return everyRow;
  }

  /** Whether the table is right once the repair is applied. */
  public boolean isComplete() {
    return complete;
  }

  public boolean hasWork() {
    return everyRow || upserts().rows() + requireNonNull(deletes).rows() > 0;
  }

  public void checkDeletes() {
    DeleteGuard.check(
        plan.name() + " in `" + verdict.target() + "`",
        // Without a key, an altered row is extra too, but the table does not lose it.
        verdict.count(Finding.Kind.EXTRA)
            - (plan.schema().key().isEmpty() ? verdict.count(Finding.Kind.MISSING) : 0),
        verdict.heldRows,
        expected.header().maxDeletes());
  }

  /** Stages the changes as a delta, whose deletes {@link #checkDeletes} has seen. */
  public void stage(DatabaseTarget.Mending mending) {
    TableHeader header = expected.header();
    BiConsumer<Change, RowBatch> out =
        mending.stage(
            plan,
            new TableHeader(
                header.schema(), Content.DELTA, header.partial(), header.maxDeletes(), true));
    upserts().replay(rows -> out.accept(Change.UPSERT, rows));
    requireNonNull(deletes).replay(rows -> out.accept(Change.DELETE, rows));
  }
}
