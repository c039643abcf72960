package dev.rowferry.agent.capture;

import dev.rowferry.store.row.RowBatch;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;

/** Compares two collections of rows that have no key, and may repeat, in bounded memory. */
public final class RowBalance implements AutoCloseable {
  private final EntrySorter sorter;

  public RowBalance(Path scratch) {
    sorter = new EntrySorter(scratch);
  }

  /** What each row is known by here. */
  public static long[] hashes(RowBatch rows) {
    return new RowHasher().hashRows(rows);
  }

  /** Counts each row as the weight: 1 for one side and -1 for the other. */
  public void add(RowBatch rows, int weight) {
    long[] hashes = hashes(rows);
    // Equal entries must fit in memory together, so a batch gives one for all of a row's copies.
    Arrays.sort(hashes);
    for (int from = 0, to = 0; from < hashes.length; from = to) {
      while (to < hashes.length && hashes[to] == hashes[from]) {
        to++;
      }
      byte[] key = ByteBuffer.allocate(Long.BYTES).putLong(hashes[from]).array();
      sorter.add(
          Entries.hash(key, 0, key.length),
          key,
          0,
          key.length,
          hashes[from],
          (long) weight * (to - from),
          0);
    }
  }

  /** Hands on the hash and the sum of each row whose weights do not cancel. */
  public void finish(ObjLongConsumer<Long> unbalanced) {
    sorter.drain(
        run -> {
          long sum = 0;
          for (int i = 0; i < run.size(); i++) {
            sum += run.stamp(i);
            if (sum != 0 && (i + 1 == run.size() || run.compare(i, run, i + 1) != 0)) {
              unbalanced.accept(run.rowHash(i), sum);
              sum = 0;
            }
          }
        });
  }

  @Override
  public void close() {
    sorter.close();
  }
}
