package dev.rowferry.agent.shape;

import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Values;
import java.util.Arrays;

/** Compares values that are not NULL. Text goes by code point, and NaN is above all else. */
public interface Order {
  int compare(ColumnVector left, int leftRow, ColumnVector right, int rightRow);

  static Order of(LogicalType type) {
    if (type.kind() == Kind.FLOAT32 || type.kind() == Kind.FLOAT64) {
      // Adding zero turns -0 into 0.
      return (left, i, right, j) ->
          Double.compare(left.getDouble(i) + 0.0, right.getDouble(j) + 0.0);
    }
    if (type.kind() == Kind.DECIMAL && type.isLong()) {
      // Taking one away wraps NaN, the least long, round to the greatest.
      return (left, i, right, j) -> Long.compare(left.getLong(i) - 1, right.getLong(j) - 1);
    }
    if (type.kind() == Kind.DECIMAL) {
      return (left, i, right, j) ->
          Values.isFinite(left, i) && Values.isFinite(right, j)
              ? Values.decimal(left, i).compareTo(Values.decimal(right, j))
              : Double.compare(unlessFinite(left, i), unlessFinite(right, j));
    }
    if (type.isLong()) {
      return (left, i, right, j) -> Long.compare(left.getLong(i), right.getLong(j));
    }
    return (left, i, right, j) ->
        Arrays.compareUnsigned(
            left.array(),
            left.offset(i),
            left.offset(i + 1),
            right.array(),
            right.offset(j),
            right.offset(j + 1));
  }

  private static double unlessFinite(ColumnVector decimals, int row) {
    return Values.isFinite(decimals, row) ? 0 : Double.parseDouble(Values.string(decimals, row));
  }
}
