package dev.rowferry.store.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Utf8;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.Values;
import java.util.Arrays;

/**
 * Finds values that are outside their type's range or form, which loaders rely on. The lengths of
 * text and binary are left to the target, which knows its own columns.
 */
final class ValueCheck {
  static final int NONE = -1;

  private static final int MAX_DATE_YEAR = 9_999_999;
  private static final int UUID_LENGTH = 36;
  private static final int MAX_DECIMAL_LENGTH = 1 << 19;

  private ValueCheck() {}

  /** The first row whose value is wrong, or {@link #NONE}. */
  static int firstBad(ColumnVector vector) {
    LogicalType type = vector.type();
    return switch (type.kind()) {
      case BOOLEAN -> outside(vector, 0, 1);
      case INTEGER -> {
        long most = Long.MAX_VALUE >> (Long.SIZE - type.size());
        yield type.size() == Long.SIZE ? NONE : outside(vector, -most - 1, most);
      }
      case DECIMAL -> vector.isLong() ? badShortDecimal(vector) : badForm(vector);
      case FLOAT32 -> badFloat(vector);
      case FLOAT64, BINARY -> NONE;
      case TEXT, CHAR, JSON -> badText(vector);
      case UUID, FIXED_BINARY, OFFSET_TIMESTAMP -> badForm(vector);
      case DATE -> badTemporal(vector, Temporals.date(MAX_DATE_YEAR, 12, 31), 1);
      case TIMESTAMP, INSTANT ->
          badTemporal(
              vector,
              Temporals.date(Temporals.MAX_TIMESTAMP_YEAR, 0, 1) * Temporals.TICKS_PER_DAY - 1,
              Temporals.ticksPerDigit(type.scale()));
      case TIME -> badTicks(vector, 0, Temporals.TICKS_PER_DAY);
      case DURATION -> badTicks(vector, -Long.MAX_VALUE, Long.MAX_VALUE);
    };
  }

  static int firstNull(ColumnVector vector) {
    for (int row = 0; row < vector.size(); row++) {
      if (vector.isNull(row)) {
        return row;
      }
    }
    return NONE;
  }

  // A NULL reads as 0, which every type that is held as a long allows.
  private static int outside(ColumnVector vector, long least, long most) {
    for (int row = 0; row < vector.size(); row++) {
      long value = vector.getLong(row);
      if (value < least || value > most) {
        return row;
      }
    }
    return NONE;
  }

  private static int badShortDecimal(ColumnVector vector) {
    long bound = Values.powerOfTen(vector.type().size());
    for (int row = 0; row < vector.size(); row++) {
      long value = vector.getLong(row);
      if ((value <= -bound || value >= bound) && value != Values.DECIMAL_NAN) {
        return row;
      }
    }
    return NONE;
  }

  private static int badFloat(ColumnVector vector) {
    for (int row = 0; row < vector.size(); row++) {
      double value = vector.getDouble(row);
      if ((double) (float) value != value && !Double.isNaN(value)) {
        return row;
      }
    }
    return NONE;
  }

  private static int badTemporal(ColumnVector vector, long most, long unit) {
    for (int row = 0; row < vector.size(); row++) {
      long value = vector.getLong(row);
      if ((value < -most || value > most || (unit > 1 && value % unit != 0))
          && !Temporals.isInfinite(value)) {
        return row;
      }
    }
    return NONE;
  }

  private static int badTicks(ColumnVector vector, long least, long most) {
    long unit = Temporals.ticksPerDigit(vector.type().scale());
    for (int row = 0; row < vector.size(); row++) {
      long value = vector.getLong(row);
      if (value < least || value > most || value % unit != 0) {
        return row;
      }
    }
    return NONE;
  }

  // If the whole is UTF-8 and no value starts inside a character, then each value is UTF-8.
  private static int badText(ColumnVector vector) {
    byte[] text = vector.array();
    if (Utf8.isValid(text, 0, vector.offset(vector.size())) && startsAtCharacters(vector)) {
      return NONE;
    }
    int row = 0;
    while (Utf8.isValid(text, vector.offset(row), vector.offset(row + 1))) {
      row++;
    }
    return row;
  }

  private static boolean startsAtCharacters(ColumnVector vector) {
    byte[] text = vector.array();
    int end = vector.offset(vector.size());
    for (int row = 0; row < vector.size(); row++) {
      int start = vector.offset(row);
      if (start < end && Utf8.isContinuation(text[start])) {
        return false;
      }
    }
    return true;
  }

  private static int badForm(ColumnVector vector) {
    LogicalType type = vector.type();
    byte[] text = vector.array();
    for (int row = 0; row < vector.size(); row++) {
      int start = vector.offset(row);
      int end = vector.offset(row + 1);
      boolean valid =
          vector.isNull(row)
              || switch (type.kind()) {
                case UUID -> isUuid(text, start, end);
                case DECIMAL -> isDecimal(type, text, start, end);
                case OFFSET_TIMESTAMP -> isOffsetTimestamp(type, text, start, end);
                default -> end - start == type.size();
              };
      if (!valid) {
        return row;
      }
    }
    return NONE;
  }

  private static boolean isUuid(byte[] text, int start, int end) {
    boolean valid = end - start == UUID_LENGTH;
    for (int i = 0; valid && i < UUID_LENGTH; i++) {
      byte next = text[start + i];
      valid =
          (i == 8 || i == 13 || i == 18 || i == 23)
              ? next == '-'
              : isDigit(next) || (next >= 'a' && next <= 'f');
    }
    return valid;
  }

  private static boolean isDecimal(LogicalType type, byte[] text, int start, int end) {
    if (start == end || end - start > MAX_DECIMAL_LENGTH) {
      return false;
    }
    boolean unbounded = type.size() == LogicalType.UNBOUNDED;
    if (!isDigit(text[end - 1])) {
      String word = new String(text, start, end - start, ISO_8859_1);
      return word.equals("NaN")
          || (unbounded && (word.equals("Infinity") || word.equals("-Infinity")));
    }
    int first = text[start] == '-' ? start + 1 : start;
    int point = afterDigits(text, first, end);
    if (point == first
        || (point < end && (text[point] != '.' || afterDigits(text, point + 1, end) < end))) {
      return false;
    }
    int whole = point - first == 1 && text[first] == '0' ? 0 : point - first;
    return unbounded
        || (Math.max(0, end - point - 1) == type.scale() && whole <= type.size() - type.scale());
  }

  private static boolean isOffsetTimestamp(LogicalType type, byte[] text, int start, int end) {
    ColumnVector canonical = new ColumnVector(type, 1, 40);
    try {
      ValueParser.add(canonical, text, start, end);
    } catch (BadValue e) {
      return false;
    }
    int fraction = start + "2024-12-31 23:59:59.".length();
    return Arrays.equals(canonical.array(), 0, canonical.length(0), text, start, end)
        && (text[fraction - 1] != '.'
            || afterDigits(text, fraction, end) - fraction <= type.scale());
  }

  private static int afterDigits(byte[] text, int start, int end) {
    int at = start;
    while (at < end && isDigit(text[at])) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(byte value) {
    return value >= '0' && value <= '9';
  }
}
