package dev.rowferry.store.row;

import java.util.List;
import java.util.StringJoiner;

/**
 * The one encoding of a key as bytes. Keys are equal exactly when their bytes are. Compared as
 * unsigned bytes they sort by their values where those are integers, short decimals, dates or
 * times, and text sorts by code point.
 */
public final class Keys {
  private static final int ZERO = 0x80;
  private static final int SHOWN_CHARACTERS = 80;

  private Keys() {}

  /** Appends the key that is in these columns of a row, none of which may be NULL. */
  public static void encode(RowBatch batch, int[] columns, int row, Bytes out) {
    for (int index : columns) {
      ColumnVector column = batch.column(index);
      if (column.isLong()) {
        encodeLong(column.getLong(row), out);
      } else {
        encodeBytes(column.array(), column.offset(row), column.offset(row + 1), out);
      }
    }
  }

  /** Adds the key that starts at this offset as a row of a batch that has only key columns. */
  public static void decode(byte[] key, int offset, RowBatch into) {
    int at = offset;
    for (int i = 0; i < into.width(); i++) {
      ColumnVector column = into.column(i);
      at = column.isLong() ? decodeLong(key, at, column) : decodeBytes(key, at, column);
    }
  }

  /** A key as a user reads it, such as {@code id=7, region='eu'}. */
  public static String describe(RowBatch batch, int[] columns, List<String> names, int row) {
    StringJoiner text = new StringJoiner(", ");
    for (int i = 0; i < columns.length; i++) {
      ColumnVector column = batch.column(columns[i]);
      if (row < column.size()) {
        String value = ValueText.of(column, row).replaceAll("\\p{Cntrl}", "?");
        if (value.length() > SHOWN_CHARACTERS) {
          value = value.substring(0, SHOWN_CHARACTERS) + "...";
        }
        boolean quoted = column.type().isText() && !column.isNull(row);
        text.add(names.get(i) + "=" + (quoted ? "'" + value + "'" : value));
      }
    }
    return text.toString();
  }

  // The first byte gives the sign and how many bytes follow, so small numbers stay short.
  private static void encodeLong(long value, Bytes out) {
    int count = (Long.SIZE + 7 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) >> 3;
    out.put(value < 0 ? ZERO - 1 - count : ZERO + count);
    int end = out.length() + count;
    out.putLong(value << (Long.SIZE - 8 * count));
    out.setLength(end);
  }

  private static int decodeLong(byte[] key, int start, ColumnVector into) {
    int first = key[start] & 0xff;
    int end = start + 1 + (first < ZERO ? ZERO - 1 - first : first - ZERO);
    long value = first < ZERO ? -1 : 0;
    for (int at = start + 1; at < end; at++) {
      value = value << 8 | (key[at] & 0xff);
    }
    into.addLong(value);
    return end;
  }

  // A zero byte ends the value; 0 and 1 within it become 1 1 and 1 2.
  private static void encodeBytes(byte[] value, int start, int end, Bytes out) {
    byte[] array = out.reserve(2 * (end - start) + 1);
    int length = out.length();
    for (int at = start; at < end; at++) {
      byte next = value[at];
      if (next == 0 || next == 1) {
        array[length++] = 1;
        next++;
      }
      array[length++] = next;
    }
    array[length++] = 0;
    out.setLength(length);
  }

  private static int decodeBytes(byte[] key, int start, ColumnVector into) {
    Bytes value = into.nextValue();
    int at = start;
    for (; key[at] != 0; at++) {
      value.put(key[at] == 1 ? key[++at] - 1 : key[at]);
    }
    into.endValue();
    return at + 1;
  }
}
