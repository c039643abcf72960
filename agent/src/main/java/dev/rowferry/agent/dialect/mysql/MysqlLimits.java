package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.agent.dialect.JsonChecks;
import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The values that a column would change without an error or a warning. */
final class MysqlLimits {
  private static final Limits PLAIN =
      Limits.holding(Limits.Oddity.ZERO_DATES, Limits.Oddity.NUL_CHARACTERS);
  private static final Pattern MEMBER = Pattern.compile("'((?:[^']|'')*+)'");

  private MysqlLimits() {}

  static Limits of(Column column) {
    String nativeType = String.valueOf(column.nativeType());
    return PLAIN.checking(
        switch (MysqlTypes.base(nativeType)) {
          case "date" -> (dates, row) -> checkYear(dates.getLong(row));
          case "datetime", "timestamp" ->
              (times, row) -> checkYear(Temporals.dateOf(times.getLong(row)));
          case "year" -> MysqlLimits::checkYearColumn;
          case "float", "double" -> rounding(NativeType.parse(nativeType));
          case "bit" -> MysqlLimits::checkBits;
          case "enum" -> enumMember(members(nativeType));
          case "set" -> setMembers(members(nativeType));
          case "json" -> JsonChecks.membersAndNumbers(JsonDoubles::spelling);
          case "tinytext" -> bytes(255);
          case "text" -> bytes(65_535);
          case "mediumtext" -> bytes(16_777_215);
          default -> Limits.Check.NONE;
        });
  }

  private static void checkYear(long date) {
    if (date < 0 || date > Temporals.date(9999, 12, 31)) {
      throw new BadValue("is not within the years 0 to 9999");
    }
  }

  // The server would take 24 for 2024.
  private static void checkYearColumn(ColumnVector years, int row) {
    long year = years.getLong(row);
    if (year != 0 && (year < 1901 || year > 2155)) {
      throw new BadValue("is neither 0 nor a year from 1901 to 2155");
    }
  }

  private static void checkBits(ColumnVector bits, int row) {
    boolean fits =
        bits.isLong()
            ? bits.getLong(row) >= 0
            : Values.decimal(bits, row).signum() >= 0
                && Values.decimal(bits, row).toBigInteger().bitLength() <= Long.SIZE;
    if (!fits) {
      throw new BadValue("is out of range for the column's bits");
    }
  }

  /** FLOAT(M,D) and DOUBLE(M,D) round to D places, in the way repeated here. */
  private static Limits.Check rounding(NativeType type) {
    if (type.size() < 0) {
      return Limits.Check.NONE;
    }
    double unit = Double.parseDouble("1e" + type.scale());
    boolean single = type.name().startsWith("float");
    return (floats, row) -> {
      double value = floats.getDouble(row);
      double whole = Math.floor(value);
      double stored = whole + Math.rint((value - whole) * unit) / unit;
      if ((single ? (double) (float) stored : stored) != value
          && !fitsPlaces(floats, row, type.scale())) {
        throw new BadValue("would be rounded to " + type.scale() + " digits after the point");
      }
    };
  }

  private static boolean fitsPlaces(ColumnVector floats, int row, int places) {
    return new BigDecimal(ValueText.of(floats, row)).stripTrailingZeros().scale() <= places;
  }

  static List<String> members(String nativeType) {
    return MEMBER
        .matcher(nativeType)
        .results()
        .map(member -> member.group(1).replace("''", "'").translateEscapes())
        .toList();
  }

  // The server also takes a member's number, or its name in another case.
  private static Limits.Check enumMember(List<String> members) {
    Set<String> known = Set.copyOf(members);
    return (texts, row) -> {
      if (!known.contains(asListed(Values.string(texts, row)))) {
        throw new BadValue("is not spelled exactly as a member of the ENUM");
      }
    };
  }

  private static Limits.Check setMembers(List<String> members) {
    return (texts, row) -> {
      String text = asListed(Values.string(texts, row));
      int next = 0;
      for (String member : text.isEmpty() ? new String[0] : text.split(",", -1)) {
        int place = members.subList(next, members.size()).indexOf(member);
        if (place < 0) {
          throw new BadValue("is not members of the SET, each spelled exactly and in its order");
        }
        next += place + 1;
      }
    };
  }

  /** The catalog is in utf8mb3, and shows any character beyond it as a question mark. */
  private static String asListed(String text) {
    return text.codePointCount(0, text.length()) == text.length()
        ? text
        : text.replaceAll("[^\\x{0}-\\x{FFFF}]", "?");
  }

  // Spaces past the end are cut without a word. A longer text in a narrower set draws a warning.
  private static Limits.Check bytes(int most) {
    return (texts, row) -> {
      if (texts.length(row) > most && texts.array()[texts.offset(row + 1) - 1] == ' ') {
        throw new BadValue("is longer than the column's " + most + " bytes");
      }
    };
  }
}
