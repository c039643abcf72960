package dev.rowferry.agent.shape;

import dev.rowferry.store.row.RowBatch;
import java.util.function.Consumer;

/** Takes a table's rows, from one thread at a time. Some may be held back until it is finished. */
public interface RowStream extends Consumer<RowBatch>, AutoCloseable {
  static RowStream of(Consumer<RowBatch> sink) {
    return sink::accept;
  }

  /** Says that there are no more rows. */
  default void finish() {}

  @Override
  default void close() {}
}
