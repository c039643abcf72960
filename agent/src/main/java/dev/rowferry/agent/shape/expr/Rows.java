package dev.rowferry.agent.shape.expr;

import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import org.jspecify.annotations.Nullable;

/** The rows of a batch that a term is asked about: all of them, or those that reached a branch. */
final class Rows {
  private final RowBatch batch;
  private final int @Nullable [] chosen;
  private final int count;

  Rows(RowBatch batch) {
    this(batch, null, batch.size());
  }

  private Rows(RowBatch batch, int @Nullable [] chosen, int count) {
    this.batch = batch;
    this.chosen = chosen;
    this.count = count;
  }

  int count() {
    return count;
  }

  /** The row of the batch that is at this position. */
  int inBatch(int position) {
    return chosen == null ? position : chosen[position];
  }

  ColumnVector column(int index) {
    ColumnVector all = batch.column(index);
    if (chosen == null) {
      return all;
    }
    ColumnVector some = new ColumnVector(all.type(), count, 8 * count);
    for (int i = 0; i < count; i++) {
      some.addFrom(all, chosen[i]);
    }
    return some;
  }

  /** The rows at the first {@code size} of these positions, which ascend. */
  Rows only(int[] positions, int size) {
    if (size == count) {
      return this;
    }
    int[] rows = new int[size];
    for (int i = 0; i < size; i++) {
      rows[i] = inBatch(positions[i]);
    }
    return new Rows(batch, rows, size);
  }

  /** Where a position's value is in a term's result, whose only value may stand for all rows. */
  static int at(ColumnVector result, int position) {
    return result.size() == 1 ? 0 : position;
  }
}
