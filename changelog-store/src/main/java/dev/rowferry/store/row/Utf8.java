package dev.rowferry.store.row;

/** Reads, writes and checks UTF-8 in place. Only {@link #isValid} takes any bytes. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  public static boolean isContinuation(byte value) {
    return value < (byte) 0xc0;
  }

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
      count += isContinuation(text[at]) ? 0 : 1;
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

  public static boolean isValid(byte[] text, int start, int end) {
    for (int at = afterAscii(text, start, end); at < end; ) {
      int length = sequenceLength(text, at, end);
      if (length == 0) {
        return false;
      }
      at = afterAscii(text, at + length, end);
    }
    return true;
  }

  private static int afterAscii(byte[] text, int start, int end) {
    int at = start;
    for (; at < end - 7; at += Long.BYTES) {
      long high = Bytes.longAt(text, at) & HIGH_BITS;
      if (high != 0) {
        return at + (Long.numberOfLeadingZeros(high) >> 3);
      }
    }
    while (at < end && text[at] >= 0) {
      at++;
    }
    return at;
  }

  /** 0 for a cut or overlong form, a surrogate, or a code point past U+10FFFF. */
  private static int sequenceLength(byte[] text, int at, int end) {
    int lead = text[at] & 0xff;
    int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || length > end - at) {
      return 0;
    }
    int second = text[at + 1] & 0xff;
    int lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    int highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    boolean valid =
        second >= lowest
            && second <= highest
            && (length < 3 || isContinuation(text[at + 2]))
            && (length < 4 || isContinuation(text[at + 3]));
    return valid ? length : 0;
  }
}
