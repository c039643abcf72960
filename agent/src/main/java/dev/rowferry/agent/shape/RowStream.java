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

  /** This stream, whose end also ends the one that it hands its rows to. */
  default RowStream followedBy(RowStream next) {
    RowStream first = this;
    return new RowStream() {
      @Override
      public void accept(RowBatch rows) {
        first.accept(rows);
      }

      @Override
      public void finish() {
        first.finish();
        next.finish();
      }

      @Override
      public void close() {
        first.close();
        next.close();
      }
    };
  }
}
