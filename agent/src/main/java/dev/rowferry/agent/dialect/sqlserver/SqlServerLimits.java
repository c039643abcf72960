package dev.rowferry.agent.dialect.sqlserver;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Values;
import java.nio.charset.Charset;

/** The values that SQL Server or its driver would wrap, round, cut or replace. */
final class SqlServerLimits {
  private static final Limits PLAIN =
      Limits.holding(Limits.Oddity.NUL_CHARACTERS, Limits.Oddity.PADDING);
  private static final long TICKS_PER_MILLI = Temporals.TICKS_PER_SECOND / 1000;
  private static final long TICKS_PER_MINUTE = Temporals.TICKS_PER_SECOND * 60;
  private static final int UTF_8_CODE_PAGE = 65001;

  private SqlServerLimits() {}

  static Limits of(SqlServerType type) {
    return switch (type.name()) {
      case "tinyint" -> PLAIN.checking(between(type, 0, 255));
      case "smallmoney" -> PLAIN.checking(between(type, Integer.MIN_VALUE, Integer.MAX_VALUE));
      case "money" -> PLAIN.checking(SqlServerLimits::checkMoney);
      case "date" -> PLAIN.checking(between(type, day(1, 1, 1), day(9999, 12, 31)));
      case "datetime2" -> PLAIN.checking(days(type, day(1, 1, 1), day(9999, 12, 31)));
      case "datetime" ->
          new Limits(
              PLAIN.holds(),
              SqlServerLimits::inThreeHundredths,
              days(type, day(1753, 1, 1), day(9999, 12, 31)));
      case "smalldatetime" ->
          new Limits(
              PLAIN.holds(),
              time -> time - Math.floorMod(time, TICKS_PER_MINUTE),
              days(type, day(1900, 1, 1), day(2079, 6, 6)));
      case "time" -> PLAIN.checking(between(type, 0, Temporals.TICKS_PER_DAY - 1));
      case "nchar", "nvarchar" -> PLAIN.checking(Limits.Check.utf16Units(type.size()));
      case "char", "varchar", "text" -> PLAIN.checking(codePage(type));
      default -> PLAIN;
    };
  }

  private static long day(int year, int month, int day) {
    return Temporals.date(year, month, day);
  }

  private static Limits.Check days(SqlServerType type, long first, long last) {
    return between(
        type,
        Temporals.timestamp(first, 0),
        Temporals.timestamp(last, Temporals.TICKS_PER_DAY - 1));
  }

  private static Limits.Check between(SqlServerType type, long least, long most) {
    return (vector, row) -> {
      if (vector.getLong(row) < least || vector.getLong(row) > most) {
        throw new BadValue("is out of range for " + type.name());
      }
    };
  }

  private static void checkMoney(ColumnVector vector, int row) {
    if (Values.decimal(vector, row).movePointRight(4).toBigInteger().bitLength() >= Long.SIZE) {
      throw new BadValue("is out of range for money");
    }
  }

  /** Down to .000, .003 or .007. The server would round, and could so change the day. */
  private static long inThreeHundredths(long time) {
    long digit = Math.floorMod(time, 10 * TICKS_PER_MILLI) / TICKS_PER_MILLI;
    long kept = digit >= 7 ? 7 : digit >= 3 ? 3 : 0;
    return time - Math.floorMod(time, 10 * TICKS_PER_MILLI) + kept * TICKS_PER_MILLI;
  }

  private static Limits.Check codePage(SqlServerType type) {
    Charset charset =
        switch (type.codePage()) {
          case 0 -> US_ASCII;
          case UTF_8_CODE_PAGE -> UTF_8;
          case 437, 850 -> Charset.forName("IBM" + type.codePage());
          case 874, 932, 936, 949, 950 -> Charset.forName("MS" + type.codePage());
          default -> Charset.forName("windows-" + type.codePage());
        };
    return (vector, row) -> {
      String text = Values.string(vector, row);
      byte[] stored = text.getBytes(charset);
      if (!new String(stored, charset).equals(text)) {
        throw new BadValue(
            "has a character that code page %d lacks and nvarchar would hold"
                .formatted(type.codePage()));
      }
      if (type.size() > 0 && stored.length > type.size()) {
        throw new BadValue("is longer than the column's " + type.size() + " bytes");
      }
    };
  }
}
