package dev.rowferry.store.row;

import com.fasterxml.jackson.core.io.NumberOutput;

/** Writes each value as its one text, which {@link ValueParser} reads back exactly. */
public final class ValueText {
  private static final byte[] HEX = {
    '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'
  };

  private ValueText() {}

  /** The text of a value, or {@code NULL}. */
  public static String of(ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      return "NULL";
    }
    Bytes text = new Bytes(32);
    write(vector, row, text);
    return text.toString();
  }

  /** Writes a value that is not NULL. Binary is {@code \x} and hex; an instant ends in +00:00. */
  public static void write(ColumnVector vector, int row, Bytes out) {
    switch (vector.type().kind()) {
      case BOOLEAN -> out.put(vector.getLong(row) == 0 ? "false" : "true");
      case INTEGER -> integer(vector.getLong(row), out);
      case DECIMAL -> {
        if (vector.isLong()) {
          decimal(vector.getLong(row), vector.type().scale(), out);
        } else {
          out.put(vector.array(), vector.offset(row), vector.length(row));
        }
      }
      case FLOAT32 -> out.put(NumberOutput.toString((float) vector.getDouble(row), true));
      case FLOAT64 -> float64(vector.getDouble(row), out);
      case TEXT, CHAR, JSON, UUID, OFFSET_TIMESTAMP ->
          out.put(vector.array(), vector.offset(row), vector.length(row));
      case BINARY, FIXED_BINARY -> {
        out.put("\\x");
        hex(vector.array(), vector.offset(row), vector.length(row), out);
      }
      case DATE -> {
        date(vector.getLong(row), out);
        era(vector.getLong(row), out);
      }
      case TIMESTAMP -> timestamp(vector.getLong(row), "", out);
      case INSTANT -> timestamp(vector.getLong(row), "+00:00", out);
      case TIME, DURATION -> time(vector.getLong(row), out);
    }
  }

  /** The shortest text that reads back as the same double. */
  public static void float64(double value, Bytes out) {
    out.put(NumberOutput.toString(value, true));
  }

  public static void integer(long value, Bytes out) {
    out.setLength(NumberOutput.outputLong(value, out.reserve(20), out.length()));
  }

  public static void timestamp(long timestamp, String zone, Bytes out) {
    long date = Temporals.dateOf(timestamp);
    date(date, out);
    if (!Temporals.isInfinite(timestamp)) {
      out.put(' ');
      time(Temporals.ticksOf(timestamp), out);
      if (!zone.isEmpty()) {
        out.put(zone);
      }
      era(date, out);
    }
  }

  public static void hex(byte[] bytes, int offset, int length, Bytes out) {
    byte[] array = out.reserve(Math.multiplyExact(length, 2));
    int at = out.length();
    for (int i = offset; i < offset + length; i++) {
      array[at++] = HEX[(bytes[i] >> 4) & 15];
      array[at++] = HEX[bytes[i] & 15];
    }
    out.setLength(at);
  }

  private static void decimal(long unscaled, int scale, Bytes out) {
    if (unscaled == Values.DECIMAL_NAN) {
      out.put("NaN");
      return;
    }
    if (unscaled < 0) {
      out.put('-');
    }
    long magnitude = Math.abs(unscaled);
    long unit = Values.powerOfTen(scale);
    integer(magnitude / unit, out);
    if (scale > 0) {
      out.put('.');
      digits(magnitude % unit, scale, out);
    }
  }

  private static void date(long date, Bytes out) {
    if (Temporals.isInfinite(date)) {
      out.put(date > 0 ? "infinity" : "-infinity");
      return;
    }
    int year = Temporals.year(date);
    atLeast(year < 0 ? 1 - year : year, 4, out);
    out.put('-');
    digits(Temporals.month(date), 2, out);
    out.put('-');
    digits(Temporals.day(date), 2, out);
  }

  // Year 0 keeps its digits, because to MySQL it is the zero date and not 1 BC.
  private static void era(long date, Bytes out) {
    if (date < 0 && !Temporals.isInfinite(date)) {
      out.put(" BC");
    }
  }

  private static void time(long ticks, Bytes out) {
    if (ticks < 0) {
      out.put('-');
    }
    long seconds = Math.abs(ticks / Temporals.TICKS_PER_SECOND);
    long fraction = Math.abs(ticks % Temporals.TICKS_PER_SECOND);
    atLeast(seconds / 3600, 2, out);
    out.put(':');
    digits(seconds / 60 % 60, 2, out);
    out.put(':');
    digits(seconds % 60, 2, out);
    if (fraction != 0) {
      int count = Temporals.MAX_DIGITS;
      for (; fraction % 10 == 0; fraction /= 10) {
        count--;
      }
      out.put('.');
      digits(fraction, count, out);
    }
  }

  private static void atLeast(long value, int count, Bytes out) {
    if (value >= Values.powerOfTen(count)) {
      integer(value, out);
    } else {
      digits(value, count, out);
    }
  }

  private static void digits(long value, int count, Bytes out) {
    byte[] array = out.reserve(count);
    int start = out.length();
    long rest = value;
    for (int at = start + count - 1; at >= start; at--, rest /= 10) {
      array[at] = (byte) ('0' + rest % 10);
    }
    out.setLength(start + count);
  }
}
