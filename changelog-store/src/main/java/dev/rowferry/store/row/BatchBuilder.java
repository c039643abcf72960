package dev.rowferry.store.row;

import java.util.List;
import java.util.function.Consumer;

/** Gathers rows into batches of a bounded number of bytes, and hands each on when it is full. */
public final class BatchBuilder {
  /** A batch ends with the row that takes it past this. */
  public static final int BATCH_BYTES = 2 << 20;

  public static final int BATCH_ROWS = 32_768;

  private final Consumer<RowBatch> sink;
  private RowBatch batch;

  public BatchBuilder(List<LogicalType> types, Consumer<RowBatch> sink) {
    this.sink = sink;
    batch = RowBatch.empty(types);
  }

  /** Where the current row's value for this column goes. Ask again for each row. */
  public ColumnVector column(int index) {
    return batch.column(index);
  }

  /** The rows not yet handed on, with the current one as far as it has got. */
  public RowBatch pending() {
    return batch;
  }

  public void endRow() {
    if (batch.size() >= BATCH_ROWS || batch.sizeBytes() >= BATCH_BYTES) {
      flush();
    }
  }

  public void addRow(RowBatch other, int row) {
    batch.addRow(other, row);
    endRow();
  }

  /** Hands on what is left, if anything is. */
  public void flush() {
    RowBatch full = batch;
    if (full.size() == 0) {
      return;
    }
    // The next batch is probably like this one, and growing arrays costs more than some slack.
    ColumnVector[] next = new ColumnVector[full.width()];
    for (int i = 0; i < next.length; i++) {
      ColumnVector last = full.column(i);
      int bytes = last.isLong() ? 0 : Math.min(last.offset(last.size()), BATCH_BYTES);
      next[i] = new ColumnVector(last.type(), full.size() * 17 / 16, bytes + bytes / 16);
    }
    batch = new RowBatch(next);
    sink.accept(full);
  }
}
