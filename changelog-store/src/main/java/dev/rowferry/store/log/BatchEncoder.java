package dev.rowferry.store.log;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import java.nio.ByteBuffer;

/**
 * Writes a batch column by column. Numbers are split into planes of their first bytes, second bytes
 * and so on, and each plane is compressed alone, since each has its own statistics. Each loop has a
 * method to itself, so that a fresh JVM compiles it early.
 */
final class BatchEncoder {
  private static final int ZSTD_LEVEL = 1;
  private static final int WORTH_COMPRESSING_BYTES = 32;

  private final ZstdCompressCtx zstd;
  private final Bytes out;
  private final long[] numbers;
  private final byte[] plane;

  private BatchEncoder(ZstdCompressCtx zstd, RowBatch batch) {
    this.zstd = zstd;
    out = new Bytes((int) (batch.sizeBytes() / 2));
    numbers = new long[batch.size()];
    plane = new byte[batch.size()];
  }

  static ByteBuffer encode(RowBatch batch) {
    try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
      BatchEncoder encoder = new BatchEncoder(zstd.setLevel(ZSTD_LEVEL), batch);
      encoder.out.putInt(batch.size());
      for (int i = 0; i < batch.width(); i++) {
        encoder.column(batch.column(i));
      }
      return ByteBuffer.wrap(encoder.out.array(), 0, encoder.out.length());
    }
  }

  private void column(ColumnVector vector) {
    int rows = vector.size();
    int count = vector.isLong() ? gatherLongs(vector) : gatherLengths(vector);
    out.put(count < rows ? 1 : 0);
    if (count < rows) {
      section(nullBitmap(vector), (rows + 7) / 8);
    }
    if (count > 0) {
      numbers(count);
    }
    if (!vector.isLong()) {
      section(vector.array(), vector.offset(rows));
    }
  }

  private int gatherLongs(ColumnVector vector) {
    int count = 0;
    for (int row = 0; row < numbers.length; row++) {
      numbers[count] = vector.getLong(row);
      count += vector.isNull(row) ? 0 : 1;
    }
    return count;
  }

  private int gatherLengths(ColumnVector vector) {
    int count = 0;
    for (int row = 0; row < numbers.length; row++) {
      numbers[count] = vector.length(row);
      count += vector.isNull(row) ? 0 : 1;
    }
    return count;
  }

  private static byte[] nullBitmap(ColumnVector vector) {
    byte[] bitmap = new byte[(vector.size() + 7) / 8];
    for (int row = 0; row < vector.size(); row++) {
      bitmap[row >> 3] |= (byte) ((vector.isNull(row) ? 1 : 0) << (row & 7));
    }
    return bitmap;
  }

  private void numbers(int count) {
    boolean rising = count > 2 && isRising(count);
    out.put(rising ? 1 : 0);
    if (rising) {
      out.putLong(toSteps(count));
    }
    long least = least(count);
    long bits = subtract(least, count);
    long unit = bits > 0xff ? commonDivisor(count) : 1;
    if (unit > 1) {
      bits = divide(unit, count);
    }
    int width = (Long.SIZE + 7 - Long.numberOfLeadingZeros(bits)) / 8;
    out.putLong(least);
    out.putLong(unit);
    out.put(width);
    for (int i = 0; i < width; i++) {
      fillPlane(8 * i, count);
      section(plane, count);
    }
  }

  private boolean isRising(int count) {
    for (int i = 1; i < count; i++) {
      if (numbers[i] < numbers[i - 1]) {
        return false;
      }
    }
    return true;
  }

  /** Returns the start, set back so that the first step is like the second. */
  private long toSteps(int count) {
    long start = numbers[0] - (numbers[1] - numbers[0]);
    long previous = start;
    for (int i = 0; i < count; i++) {
      long value = numbers[i];
      numbers[i] = value - previous;
      previous = value;
    }
    return start;
  }

  private long least(int count) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, numbers[i]);
    }
    return least;
  }

  /** Returns the bits that any result has. */
  private long subtract(long least, int count) {
    long bits = 0;
    for (int i = 0; i < count; i++) {
      numbers[i] -= least;
      bits |= numbers[i];
    }
    return bits;
  }

  // Whole seconds are ten million ticks apart, and round prices a hundred cents.
  private long commonDivisor(int count) {
    long divisor = 0;
    for (int i = 0; i < count && divisor != 1; i++) {
      long other = numbers[i];
      while (other != 0) {
        long rest = divisor % other;
        divisor = other;
        other = rest;
      }
    }
    return Math.max(1, divisor);
  }

  private long divide(long unit, int count) {
    long bits = 0;
    for (int i = 0; i < count; i++) {
      numbers[i] /= unit;
      bits |= numbers[i];
    }
    return bits;
  }

  private void fillPlane(int shift, int count) {
    for (int i = 0; i < count; i++) {
      plane[i] = (byte) (numbers[i] >>> shift);
    }
  }

  /** The stored length, then the bytes: zstd where that is shorter, and otherwise as they are. */
  private void section(byte[] bytes, int length) {
    int start = out.length() + Integer.BYTES;
    int stored = length;
    if (length >= WORTH_COMPRESSING_BYTES) {
      int bound = (int) Zstd.compressBound(length);
      byte[] array = out.reserve(Integer.BYTES + bound);
      stored = Math.min(length, zstd.compressByteArray(array, start, bound, bytes, 0, length));
    }
    out.putInt(stored);
    if (stored < length) {
      out.setLength(start + stored);
    } else {
      out.put(bytes, 0, length);
    }
  }
}
