package dev.rowferry.agent.subset;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A set of any size in bounded memory, of values that are in some columns of a row. It keeps a
 * 128-bit hash of each, in an open-addressed table that moves to a file when it is large.
 */
final class Seen implements AutoCloseable {
  static final int MEMORY_BYTES = 16 << 20;

  private static final Hasher128 HASHER = Hashing.xxh3_128();
  private static final int SLOT_BYTES = 16;
  private static final int PAGE_BYTES = 64 << 10;

  private final Path scratch;
  private final int memoryBytes;
  private final Bytes value = new Bytes(64);
  private final int[] oneColumn = new int[1];
  private Slots slots;
  private long size;

  Seen(Path scratch, int memoryBytes) {
    this.scratch = scratch;
    this.memoryBytes = memoryBytes;
    slots = new Slots(8);
  }

  /** Whether the value is new. Values of different groups are never the same. */
  boolean add(long group, RowBatch rows, int[] columns, int row) {
    HashValue128 hash = hash(group, rows, columns, row);
    if (!slots.add(hash.getMostSignificantBits(), hash.getLeastSignificantBits() | 1)) {
      return false;
    }
    if (++size > slots.count() / 8 * 5) {
      grow();
    }
    return true;
  }

  boolean contains(long group, RowBatch rows, int[] columns, int row) {
    HashValue128 hash = hash(group, rows, columns, row);
    return slots.find(hash.getMostSignificantBits(), hash.getLeastSignificantBits() | 1) < 0;
  }

  private HashValue128 hash(long group, RowBatch rows, int[] columns, int row) {
    value.setLength(0);
    value.putLong(group);
    for (int column : columns) {
      boolean isNull = rows.column(column).isNull(row);
      value.put(isNull ? 0 : 1);
      if (!isNull) {
        oneColumn[0] = column;
        Keys.encode(rows, oneColumn, row, value);
      }
    }
    return HASHER.hashBytesTo128Bits(value.array(), 0, value.length());
  }

  // In a file each entry costs system calls to move, so it is moved less often.
  private void grow() {
    Slots old = slots;
    slots = new Slots(old.bits + (2 * old.bytes() <= memoryBytes ? 1 : 2));
    try {
      old.copyTo(slots);
    } finally {
      old.close();
    }
  }

  @Override
  public void close() {
    slots.close();
  }

  /** Pairs of longs, of which the second is 0 in a free slot. */
  private final class Slots {
    final int bits;
    private final @Nullable SpillFile file;
    private final ByteBuffer memory;

    Slots(int bits) {
      this.bits = bits;
      file = bytes() <= memoryBytes ? null : new SpillFile(scratch);
      memory = ByteBuffer.allocate(file == null ? (int) bytes() : 0);
      for (long at = 0; file != null && at < bytes(); at += PAGE_BYTES) {
        file.append(ByteBuffer.allocate(PAGE_BYTES));
      }
    }

    long count() {
      return 1L << bits;
    }

    long bytes() {
      return count() * SLOT_BYTES;
    }

    /** The free slot where an entry belongs, or -1 if it is there. */
    long find(long high, long low) {
      for (long slot = high >>> (Long.SIZE - bits); ; slot = (slot + 1) & (count() - 1)) {
        ByteBuffer bytes = file == null ? memory : read(file, slot * SLOT_BYTES, SLOT_BYTES);
        int at = file == null ? (int) slot * SLOT_BYTES : 0;
        long held = bytes.getLong(at + Long.BYTES);
        if (held == 0) {
          return slot;
        }
        if (held == low && bytes.getLong(at) == high) {
          return -1;
        }
      }
    }

    boolean add(long high, long low) {
      long slot = find(high, low);
      if (slot < 0) {
        return false;
      }
      if (file == null) {
        memory
            .putLong((int) slot * SLOT_BYTES, high)
            .putLong((int) slot * SLOT_BYTES + Long.BYTES, low);
      } else {
        file.overwrite(
            slot * SLOT_BYTES, ByteBuffer.allocate(SLOT_BYTES).putLong(high).putLong(low).flip());
      }
      return true;
    }

    void copyTo(Slots other) {
      for (long at = 0; at < bytes(); ) {
        ByteBuffer page = file == null ? memory : read(file, at, PAGE_BYTES);
        at += page.capacity();
        for (int i = 0; i < page.capacity(); i += SLOT_BYTES) {
          if (page.getLong(i + Long.BYTES) != 0) {
            other.add(page.getLong(i), page.getLong(i + Long.BYTES));
          }
        }
      }
    }

    private static ByteBuffer read(SpillFile file, long offset, int length) {
      return ByteBuffer.wrap(file.read(new SpillFile.Block(offset, length)));
    }

    void close() {
      if (file != null) {
        file.close();
      }
    }
  }
}
