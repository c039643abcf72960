package dev.rowferry.agent.shape.mask;

import dev.rowferry.store.row.ColumnVector;

/** Masks values one after another. It may keep scratch space, so each thread has its own. */
public interface Masker {
  /** Adds the mask of a value that is not NULL. */
  void mask(ColumnVector in, int row, ColumnVector out);
}
