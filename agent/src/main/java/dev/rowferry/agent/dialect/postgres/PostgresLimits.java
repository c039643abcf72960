package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.dialect.JsonChecks;
import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** The values that a column would cut or round without an error. */
final class PostgresLimits {
  private static final Limits PLAIN =
      Limits.holding(Limits.Oddity.NOT_A_NUMBER, Limits.Oddity.INFINITIES, Limits.Oddity.PADDING);
  private static final int MAX_NAME_BYTES = 63;

  private PostgresLimits() {}

  static Limits of(Column column) {
    NativeType type = NativeType.parse(PostgresTypes.bare(column));
    if (type.name().startsWith("interval") || type.name().equals("time with time zone")) {
      return PLAIN.checking(parts(type));
    }
    return switch (type.name()) {
      case "jsonb" -> PLAIN.checking(JsonChecks.members());
      case "oid" -> PLAIN.checking(PostgresLimits::checkUnsigned);
      case "name" -> PLAIN.checking(bytes(MAX_NAME_BYTES));
      case "\"char\"" -> PLAIN.checking(bytes(1));
      // Its scale is one that no logical type has: below zero, or above its digits.
      case "numeric" ->
          type.size() > 0 && column.type().equals(LogicalType.DECIMAL)
              ? PLAIN.checking(places(type.scale()))
              : PLAIN;
      default -> PLAIN;
    };
  }

  private static void checkUnsigned(ColumnVector numbers, int row) {
    if (numbers.getLong(row) < 0) {
      throw new BadValue("is negative");
    }
  }

  private static Limits.Check bytes(int most) {
    return (texts, row) -> {
      if (texts.length(row) > most) {
        throw new BadValue("is longer than the column's " + most + " bytes");
      }
    };
  }

  private static Limits.Check places(int scale) {
    return (decimals, row) -> {
      if (Values.isFinite(decimals, row)) {
        BigDecimal value = Values.decimal(decimals, row);
        if (value.signum() != 0 && value.stripTrailingZeros().scale() > scale) {
          throw new BadValue("would be rounded to the column's scale of " + scale);
        }
      }
    };
  }

  /**
   * Looks, in text such as {@code 1 year 2 mons 3 days 04:05:06.7}, for parts that are too fine.
   */
  private static Limits.Check parts(NativeType type) {
    String clock = "[1-9][0-9]*:|:[0-9:.]*[1-9]";
    Pattern tooFine =
        Pattern.compile(
            switch (type.name().substring(type.name().lastIndexOf(' ') + 1)) {
              case "year" -> "mon|day|" + clock;
              case "month" -> "day|" + clock;
              case "day" -> clock;
              case "hour" -> ":[0-9:.]*[1-9]";
              case "minute" -> ":[0-9]+:[0-9.]*[1-9]";
              default -> ":[0-9]+\\.[0-9]{" + type.sizeOr(6) + "}0*[1-9]";
            });
    return (texts, row) -> {
      if (tooFine.matcher(Values.string(texts, row)).find()) {
        throw new BadValue("has parts that are finer than the column keeps");
      }
    };
  }
}
