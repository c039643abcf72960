package dev.rowferry.agent.capture;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.Arrays;
import java.util.List;

/** Distinct keys, numbered in the order that they came, in memory that has a bound. */
public final class KeySet {
  /** The memory that all the sets of a run share. Past it, reading a whole table is no slower. */
  public static final class Budget {
    private static final long DEFAULT_BYTES = 24 << 20;

    private long leftBytes;

    public Budget() {
      this(DEFAULT_BYTES);
    }

    public Budget(long bytes) {
      leftBytes = bytes;
    }
  }

  private static final int OVERHEAD_BYTES = 16;
  private static final Hasher64 HASHER = Hashing.xxh3_64();

  private final List<LogicalType> types;
  private final Budget budget;
  private final Bytes probe = new Bytes(64);
  private Bytes keys = new Bytes(0);
  private int[] offsets = new int[16];

  /** Each key's number plus one, by its hash. */
  private int[] slots = new int[32];

  private int size;

  public KeySet(List<LogicalType> types, Budget budget) {
    this.types = types;
    this.budget = budget;
  }

  public static boolean hasNull(RowBatch batch, int[] columns, int row) {
    for (int column : columns) {
      if (batch.column(column).isNull(row)) {
        return true;
      }
    }
    return false;
  }

  public int size() {
    return size;
  }

  /** Adds the key in these columns of a row, unless it is there; false if there is no room. */
  public boolean add(RowBatch batch, int[] columns, int row) {
    int slot = slot(batch, columns, row);
    if (slots[slot] != 0) {
      return true;
    }
    if (budget.leftBytes < probe.length() + OVERHEAD_BYTES) {
      return false;
    }
    budget.leftBytes -= probe.length() + OVERHEAD_BYTES;
    keys.put(probe.array(), 0, probe.length());
    slots[slot] = ++size;
    offsets[size] = keys.length();
    if (size + 1 == offsets.length) {
      grow();
    }
    return true;
  }

  /** The number of the key in these columns of a row, or -1. */
  public int indexOf(RowBatch batch, int[] columns, int row) {
    return slots[slot(batch, columns, row)] - 1;
  }

  /** The keys numbered from {@code from} up to {@code to}. */
  public RowBatch batch(int from, int to) {
    RowBatch batch = RowBatch.empty(types);
    for (int i = from; i < to; i++) {
      Keys.decode(keys.array(), offsets[i], batch);
    }
    return batch;
  }

  /** Empties the set, and gives its memory back to the budget. */
  public void clear() {
    budget.leftBytes += keys.length() + (long) size * OVERHEAD_BYTES;
    keys = new Bytes(0);
    offsets = new int[16];
    slots = new int[32];
    size = 0;
  }

  private int slot(RowBatch batch, int[] columns, int row) {
    probe.setLength(0);
    Keys.encode(batch, columns, row, probe);
    return slot(probe.array(), 0, probe.length());
  }

  private int slot(byte[] key, int start, int end) {
    int mask = slots.length - 1;
    int slot = (int) HASHER.hashBytesToLong(key, start, end - start) & mask;
    for (int n = slots[slot]; n != 0; n = slots[slot]) {
      if (Arrays.equals(keys.array(), offsets[n - 1], offsets[n], key, start, end)) {
        break;
      }
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    offsets = Arrays.copyOf(offsets, offsets.length * 2);
    slots = new int[offsets.length * 2];
    for (int i = 0; i < size; i++) {
      slots[slot(keys.array(), offsets[i], offsets[i + 1])] = i + 1;
    }
  }
}
