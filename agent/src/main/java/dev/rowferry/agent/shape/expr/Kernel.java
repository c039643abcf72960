package dev.rowferry.agent.shape.expr;

import dev.rowferry.store.row.ColumnVector;

/** An operation on one row. It adds one value, or throws {@link BadValue}. */
interface Kernel {
  void apply(Args args, ColumnVector out);
}
