package dev.rowferry.agent.shape;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.RowBatch;

/** Decides about a row that fails a check, or for which an expression has no value. */
public interface BadRows {
  BadRows STOP =
      (input, row, failure) -> {
        throw failure;
      };

  /** Returns to have the row left out, or throws. The batch has the shape's input columns. */
  void reject(RowBatch input, int row, Failure failure);
}
