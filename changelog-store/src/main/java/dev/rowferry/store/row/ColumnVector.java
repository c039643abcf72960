package dev.rowferry.store.row;

import java.util.Arrays;

/**
 * One column of a batch, with no object per value. It is appended to by one thread, and not changed
 * once it has been handed on, so batches may share it. A NULL reads as 0, or as no bytes.
 */
public final class ColumnVector {
  private static final long[] NO_LONGS = {};
  private static final int[] NO_OFFSETS = {};

  private final LogicalType type;
  private final boolean isLong;
  private final Bytes bytes;
  private boolean[] nulls;
  private long[] longs;
  private int[] offsets;
  private int size;

  public ColumnVector(LogicalType type) {
    this(type, 16, 64);
  }

  /** The capacities are only a first guess. */
  public ColumnVector(LogicalType type, int rowCapacity, int byteCapacity) {
    this.type = type;
    isLong = type.isLong();
    nulls = new boolean[rowCapacity];
    longs = isLong ? new long[rowCapacity] : NO_LONGS;
    offsets = isLong ? NO_OFFSETS : new int[rowCapacity + 1];
    bytes = new Bytes(isLong ? 0 : byteCapacity);
  }

  private ColumnVector(
      LogicalType type, boolean[] nulls, long[] longs, int[] offsets, Bytes bytes) {
    this.type = type;
    this.nulls = nulls;
    this.longs = longs;
    this.offsets = offsets;
    this.bytes = bytes;
    isLong = type.isLong();
    size = nulls.length;
  }

  /** Takes over arrays of one length, in which each NULL is 0. */
  public static ColumnVector ofLongs(LogicalType type, boolean[] nulls, long[] values) {
    return new ColumnVector(type, nulls, values, NO_OFFSETS, new Bytes(0));
  }

  /** Takes over the arrays. There is one offset more than there are rows. */
  public static ColumnVector ofBytes(
      LogicalType type, boolean[] nulls, int[] offsets, Bytes values) {
    return new ColumnVector(type, nulls, NO_LONGS, offsets, values);
  }

  /** The same values, not copied, under a type that is held in the same way. */
  public ColumnVector as(LogicalType other) {
    ColumnVector same = new ColumnVector(other, nulls, longs, offsets, bytes);
    same.size = size;
    return same;
  }

  public static ColumnVector nulls(LogicalType type, int count) {
    ColumnVector vector = new ColumnVector(type, count, 0);
    for (int row = 0; row < count; row++) {
      vector.addNull();
    }
    return vector;
  }

  public LogicalType type() {
    return type;
  }

  /** The same as {@code type().isLong()}, for inner loops. */
  public boolean isLong() {
    return isLong;
  }

  public int size() {
    return size;
  }

  public long sizeBytes() {
    return isLong ? 9L * size : 5L * size + bytes.length();
  }

  public boolean isNull(int row) {
    return nulls[row];
  }

  public long getLong(int row) {
    return longs[row];
  }

  public double getDouble(int row) {
    return Double.longBitsToDouble(longs[row]);
  }

  /** All values' bytes, end to end; see {@link #offset} and {@link #length}. */
  public byte[] array() {
    return bytes.array();
  }

  /** Where a value starts in {@link #array}. The row may be {@link #size}, for the end of all. */
  public int offset(int row) {
    return offsets[row];
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  public void addNull() {
    makeRoom();
    nulls[size++] = true;
    if (!isLong) {
      offsets[size] = bytes.length();
    }
  }

  public void addLong(long value) {
    makeRoom();
    longs[size++] = value;
  }

  public void addDouble(double value) {
    addLong(Double.doubleToLongBits(value));
  }

  public void addBytes(byte[] source) {
    addBytes(source, 0, source.length);
  }

  public void addBytes(byte[] source, int offset, int length) {
    bytes.put(source, offset, length);
    endValue();
  }

  /** Where to write a value piece by piece; {@link #endValue} then adds it. */
  public Bytes nextValue() {
    return bytes;
  }

  public void endValue() {
    makeRoom();
    offsets[++size] = bytes.length();
  }

  /** Adds a value of a vector that is held in the same way. */
  public void addFrom(ColumnVector other, int row) {
    if (other.nulls[row]) {
      addNull();
    } else if (isLong) {
      addLong(other.longs[row]);
    } else {
      addBytes(other.array(), other.offset(row), other.length(row));
    }
  }

  private void makeRoom() {
    if (size == nulls.length) {
      grow(Math.max(16, size * 2));
    }
  }

  private void grow(int capacity) {
    nulls = Arrays.copyOf(nulls, capacity);
    if (isLong) {
      longs = Arrays.copyOf(longs, capacity);
    } else {
      offsets = Arrays.copyOf(offsets, capacity + 1);
    }
  }
}
