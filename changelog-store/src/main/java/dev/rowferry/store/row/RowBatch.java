package dev.rowferry.store.row;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Some rows, as columns of equal length. */
public final class RowBatch {
  private final ColumnVector[] columns;

  public RowBatch(ColumnVector... columns) {
    this.columns = columns;
  }

  public static RowBatch empty(List<LogicalType> types) {
    return new RowBatch(types.stream().map(ColumnVector::new).toArray(ColumnVector[]::new));
  }

  public int size() {
    return columns[0].size();
  }

  public int width() {
    return columns.length;
  }

  public ColumnVector column(int index) {
    return columns[index];
  }

  /** Of a batch whose last row was cut short, the first column that has no value for it. */
  public int firstUnfilled() {
    int column = 0;
    while (columns[column].size() > columns[columns.length - 1].size()) {
      column++;
    }
    return column;
  }

  public List<LogicalType> types() {
    return Arrays.stream(columns).map(ColumnVector::type).toList();
  }

  public long sizeBytes() {
    long total = 0;
    for (ColumnVector column : columns) {
      total += column.sizeBytes();
    }
    return total;
  }

  public void addRow(RowBatch other, int row) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].addFrom(other.columns[i], row);
    }
  }

  /** These columns of the same rows, without copying. */
  public RowBatch project(int[] indexes) {
    return new RowBatch(
        Arrays.stream(indexes).mapToObj(i -> columns[i]).toArray(ColumnVector[]::new));
  }

  /** The rows whose index passes the test; this very batch if all do. */
  public RowBatch filter(IntPredicate keep) {
    int[] rows = new int[size()];
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      if (keep.test(row)) {
        rows[count++] = row;
      }
    }
    if (count == rows.length) {
      return this;
    }
    ColumnVector[] kept = new ColumnVector[columns.length];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = new ColumnVector(columns[i].type(), count, 64);
      for (int n = 0; n < count; n++) {
        kept[i].addFrom(columns[i], rows[n]);
      }
    }
    return new RowBatch(kept);
  }
}
