package dev.rowferry.agent.shape;

import dev.rowferry.store.row.Bytes;

/** Characters of valid UTF-8, read and written in place. */
public final class Utf8 {
  private Utf8() {}

  /** The bytes in the character that starts with this one. */
  public static int width(byte first) {
    return first >= -64 && first < 0 ? Integer.numberOfLeadingZeros(~first << 24) : 1;
  }

  public static int codePoint(byte[] text, int at) {
    int width = width(text[at]);
    if (width == 1) {
      return text[at] & 0xff;
    }
    int point = text[at] & 0x7f >> width;
    for (int i = 1; i < width; i++) {
      point = point << 6 | (text[at + i] & 0x3f);
    }
    return point;
  }

  public static void put(int point, Bytes out) {
    if (point < 0x80) {
      out.put(point);
      return;
    }
    int more = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    out.put((0xff80 >> more) | (point >> (6 * more)));
    for (int i = more - 1; i >= 0; i--) {
      out.put(0x80 | ((point >> (6 * i)) & 0x3f));
    }
  }

  public static int count(byte[] text, int start, int end) {
    int count = 0;
    for (int at = start; at < end; at++) {
      count += text[at] >= -64 ? 1 : 0;
    }
    return count;
  }

  /** The offset this many characters on, or the end. */
  public static int skip(byte[] text, int start, int end, long characters) {
    int at = start;
    for (long n = 0; n < characters && at < end; n++) {
      at += width(text[at]);
    }
    return Math.min(at, end);
  }
}
