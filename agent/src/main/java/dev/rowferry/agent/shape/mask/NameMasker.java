package dev.rowferry.agent.shape.mask;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Utf8;
import java.util.Arrays;

/** Replaces each word with a name from a list, and cuts the whole to the column's length. */
final class NameMasker implements Masker {
  // Part of what a mask is: any change to this list changes every masked name.
  private static final byte[][] NAMES =
      Arrays.stream(
              """
              Abbot Addison Adler Ainsley Alden Allen Alva Amari Archer Arden Ari Ashby Aspen Aubrey
              Avery Bailey Baker Banks Baron Beck Bell Bennet Blair Blake Bowen Brady Brook Bryce
              Cade Cameron Carey Carson Carter Casey Chase Clark Cole Corey Cruz Curtis Dale Dallas
              Dana Darcy Davis Dean Devon Diaz Drew Dylan Eden Ellis Emery Evans Ezra Felix Finley
              Flynn Ford Foster Fox Gale Garner Glenn Grady Grant Gray Hadley Hale Harley Harper
              Hayden Hayes Hollis Holt Hunter Ira Irwin Ito Jain Jamie Jesse Jody Jordan Jules Kai
              Keller Kelly Kendall Kerry Khan Kim Knox Lane Lee Lennox Leslie Lin Logan Lopez Lowell
              Lyle Marley Mason Meyer Mika Miles Monroe Mori Morgan Nash Nico Noel Nolan Novak Oakley
              Odell Okafor Olsen Owen Page Palmer Park Parker Patel Payton Perry Porter Quinn Ramos
              Rao Reed Reese Remy Riley River Robin Rory Ross Rowan Ruiz Ryan Sage Sasha Sato Sawyer
              Shaw Shay Sidney Silva Singh Skyler Sloan Stone Sutton Tanner Tate Taylor Terry Toby
              Tracy Tyler Vale Vance Vega Wade Walker Ward Webb Wells West Wren Wyatt Yael Young Zane
              """
                  .strip()
                  .split("\\s+"))
          .map(name -> name.getBytes(ISO_8859_1))
          .toArray(byte[][]::new);

  private final SipHash key;
  private final Bytes word = new Bytes(32);

  NameMasker(SipHash key) {
    this.key = key;
  }

  @Override
  public void mask(ColumnVector in, int row, ColumnVector out) {
    byte[] text = in.array();
    int end = in.offset(row + 1);
    Bytes masked = out.nextValue();
    int first = masked.length();
    for (int at = in.offset(row); at < end; ) {
      if (separates(text[at])) {
        masked.put(text[at++]);
        continue;
      }
      word.setLength(0);
      for (; at < end && !separates(text[at]); at += Utf8.width(text[at])) {
        Utf8.put(Character.toLowerCase(Utf8.codePoint(text, at)), word);
      }
      int index = (int) ((key.hash(word.array(), 0, word.length()) >>> 1) % NAMES.length);
      masked.put(NAMES[isWord(NAMES[index]) ? (index + 1) % NAMES.length : index]);
    }
    int size = out.type().size();
    if (size != LogicalType.UNBOUNDED && masked.length() - first > size) {
      masked.setLength(first + size);
    }
    out.endValue();
  }

  private boolean isWord(byte[] name) {
    return name.length == word.length()
        && word.array()[0] == (name[0] | 0x20)
        && Arrays.equals(name, 1, name.length, word.array(), 1, name.length);
  }

  private static boolean separates(byte next) {
    return next == ' ' || next == '-' || next == ',';
  }
}
