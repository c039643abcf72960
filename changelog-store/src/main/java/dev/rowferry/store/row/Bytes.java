package dev.rowferry.store.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing byte array that is read in place. Numbers are written big-endian. */
public final class Bytes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private byte[] array;
  private int length;

  public Bytes(int capacity) {
    array = new byte[capacity];
  }

  public static long longAt(byte[] array, int offset) {
    return (long) LONGS.get(array, offset);
  }

  public static int intAt(byte[] array, int offset) {
    return (int) INTS.get(array, offset);
  }

  /** Whether any of the first bytes is zero, looking at eight at a time. */
  public static boolean hasZero(byte[] array, int length) {
    long zeros = 0;
    int at = 0;
    for (; at + Long.BYTES <= length; at += Long.BYTES) {
      long word = longAt(array, at);
      zeros |= (word - 0x0101010101010101L) & ~word;
    }
    for (; at < length; at++) {
      zeros |= array[at] == 0 ? 0x80 : 0;
    }
    return (zeros & 0x8080808080808080L) != 0;
  }

  /** The backing array, which the next write may replace. */
  public byte[] array() {
    return array;
  }

  public int length() {
    return length;
  }

  public void setLength(int length) {
    this.length = length;
  }

  /** Makes room for this many more bytes, and returns the backing array. */
  public byte[] reserve(int more) {
    if (more > array.length - length) {
      array = Arrays.copyOf(array, Math.max(Math.addExact(length, more), length + (length >> 1)));
    }
    return array;
  }

  public void put(int value) {
    reserve(1)[length++] = (byte) value;
  }

  public void put(byte[] source) {
    put(source, 0, source.length);
  }

  public void put(byte[] source, int offset, int count) {
    System.arraycopy(source, offset, reserve(count), length, count);
    length += count;
  }

  public void put(String text) {
    put(text.getBytes(UTF_8));
  }

  public void putShort(int value) {
    put(value >> 8);
    put(value);
  }

  public void putInt(int value) {
    INTS.set(reserve(Integer.BYTES), length, value);
    length += Integer.BYTES;
  }

  /** Overwrites what is already there. */
  public void setInt(int offset, int value) {
    INTS.set(array, offset, value);
  }

  public void putLong(long value) {
    LONGS.set(reserve(Long.BYTES), length, value);
    length += Long.BYTES;
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, length);
  }

  /** The content as UTF-8 text. */
  @Override
  public String toString() {
    return new String(array, 0, length, UTF_8);
  }
}
