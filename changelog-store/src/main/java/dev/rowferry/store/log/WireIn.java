package dev.rowferry.store.log;

import static dev.rowferry.store.log.Malformed.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.store.row.Utf8;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Reads the format's primitives from bytes that nobody vouches for, or throws {@link Malformed}.
 */
final class WireIn {
  private final ByteBuffer buffer;
  private int entries;

  WireIn(ByteBuffer buffer) {
    this.buffer = buffer;
  }

  WireIn(byte[] bytes) {
    this(ByteBuffer.wrap(bytes));
  }

  @SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
  byte[] array() {
    return buffer.array();
  }

  int position() {
    return buffer.position();
  }

  boolean atEnd() {
    return !buffer.hasRemaining();
  }

  /** Passes over some bytes, and returns where they start in {@link #array}. */
  int skip(int count) {
    int start = buffer.position();
    having(count).position(start + count);
    return start;
  }

  int u8() {
    return having(1).get() & 0xff;
  }

  boolean flag() {
    int value = u8();
    require(value <= 1, "a flag is neither 0 nor 1");
    return value == 1;
  }

  int u32(int most, String what) {
    int value = having(Integer.BYTES).getInt();
    if (value < 0 || value > most) {
      throw new Malformed("it exceeds the limit of " + most + " " + what);
    }
    return value;
  }

  long i64() {
    return having(Long.BYTES).getLong();
  }

  long u63() {
    long value = i64();
    require(value >= 0, "a count is negative");
    return value;
  }

  byte[] bytes(int count) {
    ByteBuffer source = having(count);
    byte[] bytes = new byte[count];
    source.get(bytes);
    return bytes;
  }

  String hex(int byteCount) {
    return HexFormat.of().formatHex(bytes(byteCount));
  }

  UUID uuid() {
    return new UUID(i64(), i64());
  }

  Instant instant() {
    return Instant.ofEpochMilli(i64());
  }

  String text() {
    return text(Limits.TEXT_BYTES);
  }

  String name() {
    String name = text(Limits.NAME_BYTES);
    require(!name.isEmpty() && name.indexOf(0) < 0, "a name is empty or has a NUL in it");
    return name;
  }

  private String text(int most) {
    int length = u32(most, "bytes in a text");
    int start = skip(length);
    require(Utf8.isValid(array(), start, start + length), "a text is not UTF-8");
    return new String(array(), start, length, UTF_8);
  }

  <E extends Enum<E>> E word(Class<E> type) {
    try {
      return Enum.valueOf(type, name());
    } catch (IllegalArgumentException e) {
      throw new Malformed("it has an unknown " + type.getSimpleName());
    }
  }

  <T> List<T> list(int most, String what, Supplier<T> entry) {
    int count = u32(most, what);
    entries += count;
    require(entries <= Limits.ENTRIES, "it exceeds the limit of " + Limits.ENTRIES + " entries");
    List<T> list = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      list.add(entry.get());
    }
    return list;
  }

  private ByteBuffer having(int count) {
    require(count <= buffer.remaining(), "it is cut short");
    return buffer;
  }
}
