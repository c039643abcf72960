package dev.rowferry.agent.apply;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and what the target has in the place where it goes.
 *
 * @param table null if it has yet to be made
 * @param claim the writer's own as it stands, or a new one
 * @param stored the claims in the target that {@code claim} is to replace
 */
record Placement(
    TargetPlan plan,
    TableName name,
    @Nullable CatalogTable table,
    boolean filled,
    Claim claim,
    List<Claim> stored) {

  /** Whether deltas are enough to keep the table right. */
  boolean isCurrent() {
    return table != null
        && claim.definition().equals(plan.definition())
        && (filled || !claim.filled() || !plan.refills())
        && missingColumns().isEmpty()
        && !isRekeyed();
  }

  /** Whether the table lacks a column, or the source's have changed since it was written. */
  boolean mayHaveDrifted() {
    return !missingColumns().isEmpty()
        || !(claim.written().equals(WrittenColumns.NONE)
            || claim.written().equals(WrittenColumns.of(plan.schema())));
  }

  /** Whether this writer has committed to the table before. */
  boolean wasWritten() {
    return !claim.written().equals(WrittenColumns.NONE);
  }

  boolean isRekeyed() {
    return !claim.written().equals(WrittenColumns.NONE)
        && !Set.copyOf(claim.written().key()).equals(Set.copyOf(plan.schema().key()));
  }

  /** Whether the table is the empty leftover of a run of this writer that never committed. */
  boolean isLeftover() {
    return table != null
        && !filled
        && claim.unfinished()
        && claim.written().equals(WrittenColumns.NONE);
  }

  List<Column> missingColumns() {
    List<Column> had = table == null ? List.of() : table.columns();
    return plan.schema().columns().stream()
        .filter(column -> Binding.find(column.name(), plan.schema(), had).isEmpty())
        .toList();
  }
}
