package dev.rowferry.store.row;

/** Checks UTF-8 in place, eight bytes at a time where it is ASCII. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  public static boolean isContinuation(byte value) {
    return value < (byte) 0xc0;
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
