package dev.rowferry.agent.verify;

import dev.rowferry.agent.apply.HeldRows;
import dev.rowferry.agent.capture.StateStore;
import dev.rowferry.agent.dialect.LocalStore;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.SpillFile;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares tables with what they should hold. It changes no row. */
public final class Verifier implements AutoCloseable {
  public enum Purpose {
    REPORT,
    /** The rows that differ are kept on disk until the verifier is closed. */
    REPAIR
  }

  private final Path scratch;
  private final int mostListed;
  private final Progress progress;
  private final @Nullable SpillFile repairs;

  /** {@code mostListed} is for each table and each kind of finding; all are counted. */
  public Verifier(Path scratch, Purpose purpose, int mostListed, Progress progress) {
    this.scratch = scratch;
    this.mostListed = mostListed;
    this.progress = progress;
    repairs = purpose == Purpose.REPAIR ? new SpillFile(scratch) : null;
  }

  public Repair compare(
      String target, TargetPlan plan, Expected expected, Supplier<HeldRows> table) {
    Verdict verdict = new Verdict(target, plan.name(), mostListed);
    Repair repair = new Repair(plan, expected, table, verdict, repairs);
    try (HeldRows held = table.get()) {
      Sides sides = new Sides(plan, expected, held, scratch, progress);
      if (held.key().isEmpty()) {
        new KeylessComparison(sides, verdict, repair).run();
      } else {
        compareByKey(sides, verdict, repair);
      }
    } catch (HeldRows.Flaw flaw) {
      verdict.setFlaw(flaw);
      repair.needsEveryRow();
    }
    return repair;
  }

  /** Reads back the rows that a repair wrote, which a trigger may change or the target reject. */
  public void confirm(Repair done) {
    Verdict after = new Verdict(done.verdict().target(), done.plan().name(), 0);
    try (HeldRows held = done.table().get();
        SpillFile file = new SpillFile(scratch)) {
      Sides sides = new Sides(done.plan(), done.expected(), held, scratch, progress);
      Repair none = new Repair(done.plan(), done.expected(), done.table(), after, null);
      done.upserts().replay(new KeyedComparison(sides, after, none, file)::lookUp);
    }
    if (!after.isEqual()) {
      done.cannotMendAll();
      progress.notice(
          "Rows of %s in `%s` still differ: the target rejected them, or a trigger changed them"
              .formatted(after.table(), after.target()));
    }
  }

  private void compareByKey(Sides sides, Verdict verdict, Repair repair) {
    Path hashes = scratch.resolve("verify-" + UUID.randomUUID() + ".db");
    try (SpillFile file = new SpillFile(scratch);
        StateStore state = StateStore.open(hashes)) {
      new KeyedComparison(sides, verdict, repair, file).run(state);
    } finally {
      LocalStore.delete(hashes);
    }
  }

  @Override
  public void close() {
    if (repairs != null) {
      repairs.close();
    }
  }
}
