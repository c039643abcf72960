package dev.rowferry.agent.apply;

import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.row.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A place that logs are applied to, as one writer sees it. */
public interface Target {
  /** The name of its connection. */
  String name();

  /** The last log that this writer applied here. */
  Optional<Position> position();

  /** What was committed with that position: see {@link Apply#keep}. */
  Map<String, String> notes();

  /**
   * The tables that a delta cannot keep right, because they are missing, emptied or defined anew.
   * It changes no row, and throws if a table may not be written at all.
   */
  Set<TableName> stale(List<TargetPlan> plans);

  /** Whether each change to this table must come as a snapshot of all of its rows. */
  default boolean needsWhole(TargetPlan plan) {
    return false;
  }

  /**
   * Begins to apply changes to these tables. Until it ends, no one else can apply for this writer.
   *
   * @throws Overtaken if the position is no longer {@code from}
   */
  Apply begin(@Nullable Position from, List<TargetPlan> plans);
}
