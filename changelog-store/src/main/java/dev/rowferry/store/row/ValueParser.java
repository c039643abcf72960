package dev.rowferry.store.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads text as a value of a type, and throws {@link BadValue} where that would change it. It does
 * not check the lengths of text and binary, or the digits of seconds.
 */
public final class ValueParser {
  private static final Pattern UUID =
      Pattern.compile("[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}");
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  /** PostgreSQL's bound, the widest of any engine. It keeps 1e999999999 from being spelled out. */
  private static final int MAX_DECIMAL_DIGITS = 131_072;

  private ValueParser() {}

  public static void add(ColumnVector vector, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    add(vector, bytes, 0, bytes.length);
  }

  /** Adds the value of the UTF-8 text from {@code start} to {@code end}, or adds nothing. */
  public static void add(ColumnVector vector, byte[] text, int start, int end) {
    LogicalType type = vector.type();
    switch (type.kind()) {
      case TEXT, CHAR, JSON -> vector.addBytes(text, start, end - start);
      case BOOLEAN -> vector.addLong(bool(ascii(text, start, end)));
      case INTEGER -> vector.addLong(integer(type, text, start, end));
      case DECIMAL -> decimal(vector, text, start, end);
      case FLOAT32, FLOAT64 -> vector.addDouble(floating(type, ascii(text, start, end)));
      case UUID -> vector.addBytes(uuid(ascii(text, start, end)));
      case BINARY, FIXED_BINARY -> binary(vector, text, start, end);
      case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP, TIME, DURATION ->
          new TemporalParser(text, start, end).addTo(vector);
    }
  }

  private static String ascii(byte[] text, int start, int end) {
    return new String(text, start, end - start, ISO_8859_1);
  }

  private static long bool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "t", "true", "1" -> 1;
      case "f", "false", "0" -> 0;
      default -> throw new BadValue("is neither true nor false");
    };
  }

  private static long integer(LogicalType type, byte[] text, int start, int end) {
    long value = unscaled(text, start, end, 0);
    if (value == Values.DECIMAL_NAN) {
      try {
        value = number(ascii(text, start, end)).longValueExact();
      } catch (ArithmeticException e) {
        throw new BadValue("is not a whole number that fits " + type);
      }
    }
    int spare = Long.SIZE - type.size();
    if (value << spare >> spare != value) {
      throw new BadValue("is out of range for " + type);
    }
    return value;
  }

  private static void decimal(ColumnVector vector, byte[] text, int start, int end) {
    LogicalType type = vector.type();
    if (vector.isLong()) {
      long value = unscaled(text, start, end, type.scale());
      if (value != Values.DECIMAL_NAN && Math.abs(value) < Values.powerOfTen(type.size())) {
        vector.addLong(value);
        return;
      }
    }
    String digits = ascii(text, start, end);
    boolean unbounded = type.size() == LogicalType.UNBOUNDED;
    if (digits.equals("NaN") && vector.isLong()) {
      vector.addLong(Values.DECIMAL_NAN);
    } else if (unbounded ? NOT_FINITE.contains(digits) : digits.equals("NaN")) {
      vector.addBytes(text, start, end - start);
    } else {
      BigDecimal value = unbounded ? number(digits) : fit(number(digits), type);
      if (vector.isLong()) {
        vector.addLong(value.unscaledValue().longValueExact());
      } else {
        vector.addBytes(value.toPlainString().getBytes(ISO_8859_1));
      }
    }
  }

  private static BigDecimal fit(BigDecimal value, LogicalType type) {
    BigDecimal scaled;
    try {
      scaled = value.setScale(type.scale());
    } catch (ArithmeticException e) {
      throw new BadValue("has more digits after the point than " + type);
    }
    if (scaled.precision() > type.size()) {
      throw new BadValue("is out of range for " + type);
    }
    return scaled;
  }

  private static BigDecimal number(String text) {
    if (text.length() <= 2 * MAX_DECIMAL_DIGITS) {
      try {
        BigDecimal value = new BigDecimal(text);
        if (Math.abs((long) value.scale()) <= MAX_DECIMAL_DIGITS) {
          return value;
        }
      } catch (NumberFormatException e) {
        throw new BadValue("is not a number");
      }
    }
    throw new BadValue("has more than " + MAX_DECIMAL_DIGITS + " digits");
  }

  /** The usual case, plain digits that surely fit; {@link Values#DECIMAL_NAN} for all others. */
  private static long unscaled(byte[] text, int start, int end, int scale) {
    boolean negative = start < end && text[start] == '-';
    long value = 0;
    int digits = 0;
    int point = end;
    for (int at = negative ? start + 1 : start; at < end; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
        digits++;
      } else if (text[at] == '.' && point == end) {
        point = at;
      } else {
        return Values.DECIMAL_NAN;
      }
    }
    int missing = scale - Math.max(0, end - point - 1);
    if (digits == 0 || missing < 0 || digits + missing > LogicalType.LONG_DECIMAL_DIGITS) {
      return Values.DECIMAL_NAN;
    }
    return (negative ? -value : value) * Values.powerOfTen(missing);
  }

  private static double floating(LogicalType type, String text) {
    if (NOT_FINITE.contains(text)) {
      return Double.parseDouble(text);
    }
    // Java alone reads 1d and 0x1p3 as numbers.
    if (text.isEmpty() || text.charAt(text.length() - 1) > '9' || text.indexOf('x') >= 0) {
      throw new BadValue("is not a number");
    }
    double value;
    try {
      value =
          type.kind() == LogicalType.Kind.FLOAT32
              ? NumberInput.parseFloat(text, true)
              : NumberInput.parseDouble(text, true);
    } catch (NumberFormatException e) {
      throw new BadValue("is not a number");
    }
    if (Double.isInfinite(value)) {
      throw new BadValue("is out of range for " + type);
    }
    return value;
  }

  private static byte[] uuid(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (!UUID.matcher(lower).matches()) {
      throw new BadValue("is not a UUID");
    }
    return lower.getBytes(ISO_8859_1);
  }

  private static void binary(ColumnVector vector, byte[] text, int start, int end) {
    boolean valid = end - start >= 2 && text[start] == '\\' && text[start + 1] == 'x';
    for (int at = start + 2; valid && at < end; at++) {
      valid = HexFormat.isHexDigit(text[at]);
    }
    if (!valid || (end - start) % 2 != 0) {
      throw new BadValue("is not binary, written as \\x and hex digits");
    }
    Bytes out = vector.nextValue();
    out.reserve((end - start) / 2);
    for (int at = start + 2; at < end; at += 2) {
      out.put(HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1]));
    }
    vector.endValue();
  }
}
