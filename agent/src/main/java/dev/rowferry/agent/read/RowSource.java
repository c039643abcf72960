package dev.rowferry.agent.read;

import dev.rowferry.store.row.RowBatch;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** One table's rows, as of the moment of its {@link SourceSnapshot}. */
public interface RowSource {
  /** Hands on every row, in any order. It returns only if the read was complete. */
  void scan(Consumer<RowBatch> sink);

  /**
   * Hands on the rows that have these keys, and any whose keys the source takes as equal to them.
   */
  void read(RowBatch keys, Consumer<RowBatch> sink);

  /** Whether {@link #read} can be used. */
  default boolean findsByKey() {
    return true;
  }

  /** Whether a run's scan leaves out rows that earlier runs have read. */
  default boolean usesRunParameters() {
    return false;
  }

  /** Hands on at least this many rows if there are so many, and stops soon after. */
  default void sample(int rows, Consumer<RowBatch> sink) {
    long[] seen = {0};
    try {
      scan(
          batch -> {
            sink.accept(batch);
            seen[0] += batch.size();
            if (seen[0] >= rows) {
              throw new CancellationException();
            }
          });
    } catch (CancellationException e) {
      // There are enough.
    }
  }
}
