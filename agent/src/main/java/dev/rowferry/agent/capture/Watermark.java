package dev.rowferry.agent.capture;

import dev.rowferry.agent.shape.Order;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.ValueText;
import org.jspecify.annotations.Nullable;

/**
 * A table's watermark in one run: what its rows are stamped with, and the highest that was read.
 */
final class Watermark {
  /** No likely value is this. */
  private static final long NULL_STAMP = 0x9e3779b97f4a7c15L;

  private final Column column;
  private final Order order;
  private @Nullable ColumnVector highest;

  Watermark(Column column) {
    this.column = column;
    order = Bounds.order(column.type());
  }

  Column column() {
    return column;
  }

  /** What the state keeps of a value, to tell whether it changed. */
  static long stamp(ColumnVector values, int row) {
    if (values.isNull(row)) {
      return NULL_STAMP;
    }
    return values.isLong()
        ? values.getLong(row)
        : Entries.HASHER.hashBytesToLong(values.array(), values.offset(row), values.length(row));
  }

  /** Whether a row's stamp may have stayed the same while the row changed. */
  boolean isRecent(ColumnVector values, int row, ColumnVector floor) {
    return values.isNull(row) || order.compare(values, row, floor, 0) >= 0;
  }

  void see(ColumnVector values) {
    ColumnVector best = highest;
    int bestRow = 0;
    for (int row = 0; row < values.size(); row++) {
      if (!values.isNull(row)
          && (best == null || order.compare(values, row, best, bestRow) > 0)
          && Bounds.isOrdinary(values, row)) {
        best = values;
        bestRow = row;
      }
    }
    if (best != null) {
      highest = new ColumnVector(column.type());
      highest.addFrom(best, bestRow);
    }
  }

  /** The text of the highest value seen, or of the limit if that is lower. */
  @Nullable String highest(@Nullable ColumnVector limit) {
    if (highest == null) {
      return null;
    }
    return ValueText.of(
        limit != null && order.compare(limit, 0, highest, 0) < 0 ? limit : highest, 0);
  }
}
