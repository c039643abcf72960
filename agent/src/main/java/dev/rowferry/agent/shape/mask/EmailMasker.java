package dev.rowferry.agent.shape.mask;

import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Utf8;

/**
 * Permutes all letters and digits of a text together, each within its own alphabet. Case is put
 * aside and put back, so texts that a case-insensitive database joins are still joined.
 */
final class EmailMasker implements Masker {
  /**
   * Pairs of first character and size. They are fixed here, not taken from Java's Unicode tables,
   * so that a newer Java gives the same masks. Any other character moves within its block of 16.
   */
  private static final int[] ALPHABETS = {
    0xc0, 32, 0xe0, 32, 0x100, 128, 0x390, 32, 0x3b0, 32, 0x410, 32, 0x430, 32, 0x5d0, 32, 0x620,
    48, 0x3040, 96, 0x30a0, 96, 0x4e00, 0x51a0, 0xac00, 0x2ba0
  };

  private static final int BLOCK = 16;

  private final Symbols symbols;
  private int[] firsts = new int[0];

  EmailMasker(Permutation permutation) {
    symbols = new Symbols(permutation);
  }

  @Override
  public void mask(ColumnVector in, int row, ColumnVector out) {
    byte[] text = in.array();
    int end = in.offset(row + 1);
    symbols.reset(in.length(row));
    if (firsts.length < in.length(row)) {
      firsts = new int[in.length(row) * 2];
    }
    int count = 0;
    for (int at = in.offset(row); at < end; count++) {
      int next = text[at];
      if (next < 0) {
        firsts[count] = addOther(Utf8.codePoint(text, at));
        at += Utf8.width(text[at]);
      } else {
        firsts[count] = addAscii(next);
        at++;
      }
    }
    symbols.permute();
    Bytes masked = out.nextValue();
    for (int i = 0, symbol = 0; i < count; i++) {
      Utf8.put(firsts[i] < 0 ? ~firsts[i] : firsts[i] + symbols.get(symbol++), masked);
    }
    out.endValue();
  }

  /** Returns the first character of its alphabet, or its complement if it is to stay. */
  private int addAscii(int point) {
    int letter = (point | 0x20) - 'a';
    if (letter >= 0 && letter < 26) {
      symbols.add(letter, 26);
      return point - letter;
    }
    if (point >= '0' && point <= '9') {
      symbols.add(point - '0', 10);
      return '0';
    }
    return ~point;
  }

  private int addOther(int point) {
    for (int i = 0; i < ALPHABETS.length; i += 2) {
      if (point >= ALPHABETS[i] && point < ALPHABETS[i] + ALPHABETS[i + 1]) {
        symbols.add(point - ALPHABETS[i], ALPHABETS[i + 1]);
        return ALPHABETS[i];
      }
    }
    symbols.add(point % BLOCK, BLOCK);
    return point - point % BLOCK;
  }
}
