package dev.rowferry.agent.plan;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Amount;

/** The rule that keeps an emptied source, or a wrong query, from emptying targets. */
public final class DeleteGuard {
  private static final int SMALL_TABLE_ROWS = 100;

  private DeleteGuard() {}

  /** {@code table} is what the user is told, such as "orders" or "orders in reports". */
  public static void check(String table, long deletes, long rows, Amount maxDeletes) {
    boolean exempt = maxDeletes instanceof Amount.Percentage && rows < SMALL_TABLE_ROWS;
    if (!exempt && deletes > maxDeletes.of(rows)) {
      throw new Tripped(
          "This run would delete %d of the %d rows of %s, and `max_deletes` is %s"
              .formatted(deletes, rows, table, maxDeletes));
    }
  }

  /** The guard has stopped a run. */
  public static final class Tripped extends Failure {
    private Tripped(String problem) {
      super(
          problem,
          "Check the source and the job; if the rows should go, run it with --allow-deletes");
    }
  }
}
