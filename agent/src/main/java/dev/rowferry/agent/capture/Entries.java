package dev.rowferry.agent.capture;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowferry.store.row.Bytes;
import java.util.Arrays;

/**
 * Keys, each with its row's hash, a stamp and a number, packed in arrays. They are ordered by the
 * key's hash, so that no order of a database's is relied on and any keys spread evenly.
 */
final class Entries {
  static final Hasher64 HASHER = Hashing.xxh3_64();

  private static final int FIELDS = 4;
  private static final int KEY_HASH = 0;
  private static final int ROW_HASH = 1;
  private static final int STAMP = 2;
  private static final int NUMBER = 3;

  private final Bytes keys = new Bytes(256);
  private long[] fields = new long[FIELDS * 16];
  private int[] offsets = new int[17];
  private int size;

  /** 63 bits, so that it sorts the same signed and unsigned. */
  static long hash(byte[] key, int offset, int length) {
    return HASHER.hashBytesToLong(key, offset, length) >>> 1;
  }

  int size() {
    return size;
  }

  int sizeBytes() {
    return size * (FIELDS * Long.BYTES + Integer.BYTES) + keys.length();
  }

  long keyHash(int index) {
    return fields[FIELDS * index + KEY_HASH];
  }

  long rowHash(int index) {
    return fields[FIELDS * index + ROW_HASH];
  }

  /** What an incremental read knows the row's version by; 0 if nothing. */
  long stamp(int index) {
    return fields[FIELDS * index + STAMP];
  }

  /** The row's place among those that were put aside. The state does not keep it. */
  long number(int index) {
    return fields[FIELDS * index + NUMBER];
  }

  byte[] keys() {
    return keys.array();
  }

  int keyOffset(int index) {
    return offsets[index];
  }

  int keyLength(int index) {
    return offsets[index + 1] - offsets[index];
  }

  void add(
      long keyHash, byte[] key, int offset, int length, long rowHash, long stamp, long number) {
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * size + 1);
      fields = Arrays.copyOf(fields, FIELDS * 2 * size);
    }
    fields[FIELDS * size + KEY_HASH] = keyHash;
    fields[FIELDS * size + ROW_HASH] = rowHash;
    fields[FIELDS * size + STAMP] = stamp;
    fields[FIELDS * size + NUMBER] = number;
    keys.put(key, offset, length);
    offsets[++size] = keys.length();
  }

  void add(Entries other, int index) {
    add(
        other.keyHash(index),
        other.keys(),
        other.keyOffset(index),
        other.keyLength(index),
        other.rowHash(index),
        other.stamp(index),
        other.number(index));
  }

  void clear() {
    size = 0;
    keys.setLength(0);
  }

  /** Orders by key hash, then by key. Zero means the same key. */
  int compare(int index, Entries other, int otherIndex) {
    int byHash = Long.compare(keyHash(index), other.keyHash(otherIndex));
    return byHash != 0
        ? byHash
        : Arrays.compareUnsigned(
            keys(),
            offsets[index],
            offsets[index + 1],
            other.keys(),
            other.offsets[otherIndex],
            other.offsets[otherIndex + 1]);
  }

  /** The same entries in order; those of one key stay as they came. */
  Entries sorted(int commonBits) {
    int bits = Math.min(63 - commonBits, 32 - Integer.numberOfLeadingZeros(size));
    int shift = 63 - commonBits - bits;
    int mask = (1 << bits) - 1;
    int[] starts = new int[mask + 2];
    for (int i = 0; i < size; i++) {
      starts[((int) (keyHash(i) >>> shift) & mask) + 1]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    int[] order = new int[size];
    for (int i = 0; i < size; i++) {
      order[starts[(int) (keyHash(i) >>> shift) & mask]++] = i;
    }
    // Hashes are even, so few entries now share a slot.
    for (int i = 1; i < size; i++) {
      int moving = order[i];
      int at = i;
      for (; at > 0 && compare(order[at - 1], this, moving) > 0; at--) {
        order[at] = order[at - 1];
      }
      order[at] = moving;
    }
    Entries sorted = new Entries();
    sorted.offsets = new int[offsets.length];
    sorted.fields = new long[fields.length];
    sorted.keys.reserve(keys.length());
    for (int index : order) {
      sorted.add(this, index);
    }
    return sorted;
  }

  /** Writes a range, leaving out the stamps and the numbers if they are all 0. */
  void write(int from, int to, Bytes out) {
    long stamps = 0;
    long numbers = 0;
    for (int i = from; i < to; i++) {
      stamps |= stamp(i);
      numbers |= number(i);
    }
    out.putInt(to - from);
    out.put((stamps == 0 ? 0 : 1) | (numbers == 0 ? 0 : 2));
    for (int i = from; i < to; i++) {
      out.putLong(rowHash(i));
      if (stamps != 0) {
        out.putLong(stamp(i));
      }
      if (numbers != 0) {
        out.putLong(number(i));
      }
      int length = keyLength(i);
      out.put(Math.min(length, 255));
      if (length >= 255) {
        out.putInt(length);
      }
      out.put(keys(), offsets[i], length);
    }
  }

  /** Adds what {@link #write} wrote. */
  void read(byte[] bytes) {
    int stampBytes = (bytes[Integer.BYTES] & 1) * Long.BYTES;
    int numberBytes = (bytes[Integer.BYTES] >> 1) * Long.BYTES;
    int at = Integer.BYTES + 1;
    for (int left = Bytes.intAt(bytes, 0); left > 0; left--) {
      long rowHash = Bytes.longAt(bytes, at);
      at += Long.BYTES;
      long stamp = stampBytes == 0 ? 0 : Bytes.longAt(bytes, at);
      at += stampBytes;
      long number = numberBytes == 0 ? 0 : Bytes.longAt(bytes, at);
      at += numberBytes;
      int length = bytes[at++] & 0xff;
      if (length == 255) {
        length = Bytes.intAt(bytes, at);
        at += Integer.BYTES;
      }
      add(hash(bytes, at, length), bytes, at, length, rowHash, stamp, number);
      at += length;
    }
  }
}
