package dev.rowferry.agent.shape.expr;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Functions of dates and times. An instant is taken in UTC, whatever the machine's zone. */
final class DateFunctions {
  private static final Pattern INTERVAL =
      Pattern.compile("\\s*([-+]?\\d{1,12})\\s*([a-z]+?)s?\\s*");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "year", ChronoUnit.YEARS,
          "month", ChronoUnit.MONTHS,
          "week", ChronoUnit.WEEKS,
          "day", ChronoUnit.DAYS,
          "hour", ChronoUnit.HOURS,
          "minute", ChronoUnit.MINUTES,
          "second", ChronoUnit.SECONDS);
  private static final long SECOND = Temporals.TICKS_PER_SECOND;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;

  private DateFunctions() {}

  static Term extract(String field, Term term) {
    String name = field.toLowerCase(Locale.ROOT);
    if (name.equals("hour") || name.equals("minute") || name.equals("second")) {
      return extractFromTime(name, term);
    }
    Term moment = Types.asMoment(term, name);
    if (name.equals("epoch")) {
      int digits = moment.type().scale();
      return Term.strict(
          LogicalType.decimal(12 + digits, digits),
          (args, out) -> {
            long ticks =
                Math.multiplyExact(day(args, 0).toEpochDay(), Temporals.TICKS_PER_DAY)
                    + ticks(args);
            Arithmetic.add(out, BigDecimal.valueOf(ticks, Temporals.MAX_DIGITS));
          },
          moment);
    }
    LongUnaryOperator part =
        switch (name) {
          case "year" -> date -> date < 0 ? Temporals.year(date) - 1 : Temporals.year(date);
          case "quarter" -> date -> (Temporals.month(date) + 2) / 3;
          case "month" -> Temporals::month;
          case "day" -> Temporals::day;
          case "week" -> date -> Temporals.toLocalDate(date).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
          case "dow" -> date -> Temporals.toLocalDate(date).getDayOfWeek().getValue() % 7;
          case "doy" -> date -> Temporals.toLocalDate(date).getDayOfYear();
          default ->
              throw new Refusal(
                  "a date has no field " + field,
                  "Use year, quarter, month, week, day, dow, doy, hour, minute, second or epoch");
        };
    return Term.strict(
        LogicalType.INT32, (args, out) -> out.addLong(part.applyAsLong(date(args, 0))), moment);
  }

  private static Term extractFromTime(String name, Term term) {
    Term time = Types.family(term.type()) == Types.Family.CLOCK ? term : Types.asMoment(term, name);
    int digits = time.type().scale();
    return switch (name) {
      case "hour" ->
          Term.strict(LogicalType.INT32, (args, out) -> out.addLong(ticks(args) / HOUR), time);
      case "minute" ->
          Term.strict(
              LogicalType.INT32, (args, out) -> out.addLong(ticks(args) % HOUR / MINUTE), time);
      default ->
          Term.strict(
              digits == 0 ? LogicalType.INT32 : LogicalType.decimal(2 + digits, digits),
              (args, out) -> out.addLong(ticks(args) % MINUTE / Temporals.ticksPerDigit(digits)),
              time);
    };
  }

  static Term truncate(Term unitName, Term term) {
    String unit = constantText(unitName, "the unit of date_trunc").toLowerCase(Locale.ROOT);
    Term moment = Types.asMoment(term, "date_trunc");
    LongUnaryOperator start =
        switch (unit) {
          case "year" -> date -> Temporals.date(Temporals.year(date), 1, 1);
          case "quarter" ->
              date ->
                  Temporals.date(Temporals.year(date), (Temporals.month(date) - 1) / 3 * 3 + 1, 1);
          case "month" -> date -> Temporals.date(Temporals.year(date), Temporals.month(date), 1);
          case "week" -> date -> Temporals.date(Temporals.toLocalDate(date).with(DayOfWeek.MONDAY));
          default -> date -> date;
        };
    long step =
        switch (unit) {
          case "year", "quarter", "month", "week", "day" -> Temporals.TICKS_PER_DAY;
          case "hour" -> HOUR;
          case "minute" -> MINUTE;
          case "second" -> SECOND;
          default ->
              throw new Refusal(
                  "date_trunc has no unit " + unit,
                  "Use year, quarter, month, week, day, hour, minute or second");
        };
    return Term.strict(
        new LogicalType(moment.kind(), 0, 0),
        (args, out) -> {
          if (Temporals.isInfinite(args.getLong(0)) || Temporals.month(date(args, 0)) == 0) {
            args.copy(0, out);
          } else {
            add(out, start.applyAsLong(date(args, 0)), ticks(args) / step * step);
          }
        },
        moment);
  }

  /** Adds an interval such as {@code 3 days}, times the sign. Months end early, as in SQL. */
  static Term shift(Term term, String interval, int sign) {
    Matcher parts = INTERVAL.matcher(interval.toLowerCase(Locale.ROOT));
    ChronoUnit unit = parts.matches() ? UNITS.get(parts.group(2)) : null;
    if (unit == null) {
      throw new Refusal(
          "'" + interval + "' is not an interval",
          "Write a whole number and one of year, month, week, day, hour, minute and second");
    }
    long amount = sign * Long.parseLong(parts.group(1));
    Term moment = Types.asMoment(term, "INTERVAL");
    return Term.strict(
        moment.kind() == Kind.DATE && unit.isTimeBased()
            ? LogicalType.temporal(Kind.TIMESTAMP, 0)
            : moment.type(),
        (args, out) -> {
          if (Temporals.isInfinite(args.getLong(0))) {
            args.copy(0, out);
          } else {
            LocalDateTime shifted = dateTime(args).plus(amount, unit);
            add(out, Temporals.date(shifted.toLocalDate()), Temporals.ticks(shifted.toLocalTime()));
          }
        },
        moment);
  }

  /** A date plus or minus days, or the days between two dates. */
  static Term operate(char operator, Term left, Term right) {
    boolean swapped = operator == '+' && left.kind() == Kind.INTEGER;
    Term date = Types.adopt(swapped ? right : left, LogicalType.DATE);
    Term other =
        swapped ? left : Types.adopt(right, operator == '-' ? LogicalType.DATE : LogicalType.INT32);
    if (date.kind() == Kind.DATE && other.kind() == Kind.INTEGER) {
      long sign = operator == '+' ? 1 : -1;
      return Term.strict(
          LogicalType.DATE,
          (args, out) ->
              out.addLong(
                  Temporals.date(day(args, 0).plusDays(Math.multiplyExact(sign, args.getLong(1))))),
          date,
          other);
    }
    if (date.kind() == Kind.DATE && other.kind() == Kind.DATE && operator == '-') {
      return Term.strict(
          LogicalType.INT64,
          (args, out) -> out.addLong(day(args, 0).toEpochDay() - day(args, 1).toEpochDay()),
          date,
          other);
    }
    throw new Refusal(
        left.type() + " " + operator + " " + right.type() + " has no meaning",
        "Add an INTERVAL such as '3 days', or subtract values of extract(epoch from ...)");
  }

  static Term makeDate(List<Term> terms) {
    return Term.strict(
        LogicalType.DATE,
        (args, out) ->
            out.addLong(
                Temporals.date(
                    LocalDate.of(
                        Math.toIntExact(args.getLong(0)),
                        Math.toIntExact(args.getLong(1)),
                        Math.toIntExact(args.getLong(2))))),
        terms.stream().map(term -> Types.asInteger(term, "make_date")).toArray(Term[]::new));
  }

  static String constantText(Term term, String role) {
    return Values.string(Types.asText(term, role).requireConstant(role), 0);
  }

  static LocalDateTime dateTime(Args args) {
    return day(args, 0).atTime(LocalTime.ofNanoOfDay(ticks(args) * Temporals.NANOS_PER_TICK));
  }

  private static LocalDate day(Args args, int arg) {
    return Temporals.toLocalDate(date(args, arg));
  }

  private static long date(Args args, int arg) {
    long value = finite(args.getLong(arg));
    return args.vector(arg).type().kind() == Kind.DATE ? value : Temporals.dateOf(value);
  }

  private static long ticks(Args args) {
    return switch (args.vector(0).type().kind()) {
      case DATE -> 0;
      case TIME, DURATION -> args.getLong(0);
      default -> Temporals.ticksOf(finite(args.getLong(0)));
    };
  }

  private static long finite(long value) {
    if (Temporals.isInfinite(value)) {
      throw new BadValue("is infinite");
    }
    return value;
  }

  private static void add(ColumnVector out, long date, long ticks) {
    out.addLong(out.type().kind() == Kind.DATE ? date : Temporals.timestamp(date, ticks));
  }
}
