package dev.rowferry.agent.apply;

import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * One transaction on a target. Closed without a commit, it leaves the target's rows as they were.
 */
public interface Apply extends AutoCloseable {
  /** The note that counts the rejected rows which the target keeps, if there are any. */
  String OWED_ROWS = "owed_rows";

  /**
   * Begins each of several logs that are applied in order. Each table may then be staged once per
   * log, and a row that is refused is forgiven if a later log changes it.
   *
   * @return false if this target cannot do that
   */
  default boolean nextLog() {
    return false;
  }

  /**
   * Where a table's changes go, as the log has them and each key once. It is asked for once per
   * table, and must be for a snapshot even if that has no rows.
   */
  BiConsumer<Change, RowBatch> stage(TargetPlan plan, TableHeader header);

  /** Notes to commit in place of the last. They are ASCII, and a name has no space. */
  void keep(Map<String, String> notes);

  /**
   * Makes every change and the new position visible together.
   *
   * @throws UnknownOutcome if no answer came
   */
  void commit(Position position);

  @Override
  void close();
}
