package dev.rowferry.agent.capture;

import java.util.BitSet;
import java.util.concurrent.Semaphore;

/**
 * The hashes of the rows in the state, in memory, so that an unchanged row is settled as it is
 * read. It takes what memory it can get; rows beyond that are settled later, from disk.
 */
final class KnownRows implements AutoCloseable {
  static final int UNKNOWN = -1;

  private static final int BYTES_PER_ROW = 9;

  /** In kilobytes, for all the jobs of the process. */
  private static final Semaphore MEMORY =
      new Semaphore((int) Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 1024 * 3 / 8));

  private interface Hash {
    long of(Entries entries, int index);
  }

  private final int kilobytes;
  private final long[] hashes;
  private final int[] starts;
  private final int shift;
  private final BitSet seen = new BitSet();
  private final int[] chunkStarts;
  private int chunks;
  private int size;

  static KnownRows ofRows(TableState state, long wantedRows) {
    return new KnownRows(state, wantedRows, Entries::rowHash);
  }

  /** Knows each row by its key's hash in place of its own, and so by key and stamp alone. */
  static KnownRows ofStamps(TableState state) {
    return new KnownRows(state, state.rows(), Entries::keyHash);
  }

  private KnownRows(TableState state, long wantedRows, Hash hash) {
    kilobytes = take((int) Math.min(Integer.MAX_VALUE, wantedRows * BYTES_PER_ROW / 1024 + 1));
    hashes = new long[(int) Math.min(wantedRows, ((long) kilobytes << 10) / BYTES_PER_ROW)];
    // Four to eight rows to a slot: one or two cache lines.
    int bits = Math.max(0, 61 - Long.numberOfLeadingZeros(state.rows()));
    shift = 63 - bits;
    long slots = Math.min(1L << bits, hashes.length / 2 + 1);
    starts = new int[(int) slots + 1];
    chunkStarts = new int[state.chunkCount() + 1];
    boolean loaded = false;
    try {
      load(state, hash);
      loaded = true;
    } finally {
      if (!loaded) {
        close();
      }
    }
  }

  private static int take(int wanted) {
    synchronized (MEMORY) {
      int taken = Math.min(wanted, MEMORY.availablePermits());
      MEMORY.acquireUninterruptibly(taken);
      return taken;
    }
  }

  private void load(TableState state, Hash hash) {
    Entries chunk = new Entries();
    while (chunks < state.chunkCount() && size < hashes.length) {
      state.read(chunks, chunk);
      if (chunk.size() > hashes.length - size) {
        break;
      }
      for (int i = 0; i < chunk.size(); i++) {
        long slot = chunk.keyHash(i) >>> shift;
        if (slot + 1 < starts.length) {
          starts[(int) slot + 1]++;
        }
        hashes[size++] = combine(hash.of(chunk, i), chunk.stamp(i));
      }
      chunkStarts[++chunks] = size;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
  }

  private static long combine(long rowHash, long stamp) {
    return rowHash + stamp * 0x9e3779b97f4a7c15L;
  }

  /** The place in the state of each of these very rows, or {@link #UNKNOWN}. */
  int[] find(RowHasher keys, long[] rowHashes, long[] stamps) {
    int[] places = new int[rowHashes.length];
    int[] ends = new int[rowHashes.length];
    long[] firsts = new long[rowHashes.length];
    // No branch here depends on what is read, so the processor waits for many rows' memory at once.
    for (int row = 0; row < places.length && size > 0; row++) {
      long slot = keys.keyHash(row) >>> shift;
      if (slot + 1 < starts.length) {
        places[row] = starts[(int) slot];
        ends[row] = starts[(int) slot + 1];
        firsts[row] = hashes[Math.min(places[row], size - 1)];
      }
    }
    for (int row = 0; row < places.length; row++) {
      long wanted = combine(rowHashes[row], stamps[row]);
      int at = places[row];
      if (firsts[row] != wanted) {
        do {
          at++;
        } while (at < ends[row] && hashes[at] != wanted);
      }
      places[row] = at < ends[row] ? at : UNKNOWN;
    }
    return places;
  }

  boolean hasAll() {
    return chunks == chunkStarts.length - 1;
  }

  /** Returns false if the row had been seen before. */
  boolean see(int place) {
    boolean first = !seen.get(place);
    seen.set(place);
    return first;
  }

  boolean wasSeen(int chunk, int index) {
    return chunk < chunks && seen.get(chunkStarts[chunk] + index);
  }

  /** How many rows a chunk has if all were seen; otherwise {@link #UNKNOWN}. */
  int allSeen(int chunk) {
    if (chunk >= chunks) {
      return UNKNOWN;
    }
    int rows = chunkStarts[chunk + 1] - chunkStarts[chunk];
    return seen.get(chunkStarts[chunk], chunkStarts[chunk + 1]).cardinality() == rows
        ? rows
        : UNKNOWN;
  }

  @Override
  public void close() {
    MEMORY.release(kilobytes);
  }
}
