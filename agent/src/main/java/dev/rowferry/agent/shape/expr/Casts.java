package dev.rowferry.agent.shape.expr;

import dev.rowferry.agent.convert.BadRow;
import dev.rowferry.agent.convert.Conversion;
import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * CAST. It rounds between numbers and cuts a timestamp to its date or time, as SQL does. Any other
 * value that the new type cannot hold is a fault.
 */
final class Casts {
  private static final Pattern TYPE =
      Pattern.compile(
          "([a-z0-9_ ]+?) ?(?:\\( ?(\\d{1,9}|max) ?(?:, ?(\\d{1,4}) ?)?\\))? ?(with(?:out)? time zone)?");
  private static final int USUAL_SECOND_DIGITS = 6;

  private Casts() {}

  /** A cast as it is written, to a type with this name. */
  static Term cast(Term term, String typeName) {
    return cast(term, type(typeName.toLowerCase(Locale.ROOT), term.type()));
  }

  private static LogicalType type(String name, LogicalType from) {
    Matcher parts = TYPE.matcher(name);
    try {
      if (parts.matches()) {
        boolean sized = parts.group(2) != null && !parts.group(2).equals("max");
        int size = sized ? Integer.parseInt(parts.group(2)) : LogicalType.UNBOUNDED;
        int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        int digits =
            sized
                ? size
                : Math.max(
                    USUAL_SECOND_DIGITS,
                    Types.family(from) == Types.Family.NUMBER ? 0 : from.scale());
        boolean zoned = "with time zone".equals(parts.group(4));
        return switch (parts.group(1)) {
          case "boolean", "bool" -> LogicalType.BOOLEAN;
          case "smallint", "int2" -> LogicalType.integer(Short.SIZE);
          case "integer", "int", "int4" -> LogicalType.INT32;
          case "bigint", "int8", "signed" -> LogicalType.INT64;
          case "decimal", "numeric" -> LogicalType.decimal(size, scale);
          case "real", "float4" -> LogicalType.FLOAT32;
          case "double precision", "double", "float", "float8" -> LogicalType.FLOAT64;
          case "text", "varchar", "nvarchar", "character varying", "char" -> LogicalType.text(size);
          case "json", "jsonb" -> LogicalType.JSON;
          case "uuid" -> LogicalType.UUID;
          case "binary", "varbinary", "bytea" -> LogicalType.binary(size);
          case "date" -> LogicalType.DATE;
          case "time" -> LogicalType.temporal(Kind.TIME, digits);
          case "timestamp", "datetime" ->
              LogicalType.temporal(zoned ? Kind.INSTANT : Kind.TIMESTAMP, digits);
          case "timestamptz" -> LogicalType.temporal(Kind.INSTANT, digits);
          default -> throw noSuchType(name);
        };
      }
    } catch (IllegalArgumentException e) {
      throw noSuchType(name);
    }
    throw noSuchType(name);
  }

  private static Refusal noSuchType(String name) {
    return new Refusal(
        "there is no type " + name,
        "Use boolean, smallint, integer, bigint, decimal(p,s), real, double precision, varchar(n),"
            + " text, json, uuid, binary, date, time, timestamp or timestamptz");
  }

  static Term cast(Term term, LogicalType to) {
    LogicalType from = term.type();
    if (term.isNullConstant()) {
      return Term.constant(Term.nullOf(to));
    }
    if (holdsAlike(from, to)) {
      return term.relabelled(to);
    }
    if (from.kind() == Kind.CHAR) {
      LogicalType plain = LogicalType.text(from.size());
      return cast(Term.strict(plain, TextFunctions::trimPadding, term).oneToOneWith(term), to);
    }
    Term cast = convert(term, to);
    return keepsApart(from, to) ? cast.oneToOneWith(term) : cast;
  }

  private static boolean holdsAlike(LogicalType from, LogicalType to) {
    boolean wider =
        to.size() == LogicalType.UNBOUNDED
            || (from.size() != LogicalType.UNBOUNDED && from.size() <= to.size());
    return from.equals(to)
        || (from.kind() == to.kind()
            && from.isLong() == to.isLong()
            && wider
            && (from.kind() == Kind.DECIMAL
                ? from.scale() == to.scale()
                : from.scale() <= to.scale()));
  }

  private static boolean keepsApart(LogicalType from, LogicalType to) {
    return to.isText()
        || (from.kind() == Kind.INTEGER && (to.kind() == Kind.INTEGER || to.kind() == Kind.DECIMAL))
        || (from.kind() == Kind.DECIMAL
            && from.size() > 0
            && from.scale() == 0
            && to.kind() == Kind.INTEGER);
  }

  private static Term convert(Term term, LogicalType to) {
    LogicalType from = term.type();
    Types.Family source = Types.family(from);
    Types.Family target = Types.family(to);
    if (source == Types.Family.NUMBER && target == Types.Family.NUMBER) {
      return Term.strict(to, betweenNumbers(from, to), term);
    } else if (from.kind() == Kind.BOOLEAN && to.kind() == Kind.INTEGER) {
      return Term.strict(to, (args, out) -> args.copy(0, out), term);
    } else if (from.kind() == Kind.INTEGER && to.kind() == Kind.BOOLEAN) {
      return Term.strict(to, (args, out) -> out.addLong(args.getLong(0) == 0 ? 0 : 1), term);
    } else if (source == Types.Family.MOMENT
        && (target == source || target == Types.Family.CLOCK)) {
      if (!from.isLong()) {
        return convert(exactly(term, LogicalType.temporal(Kind.INSTANT, from.scale())), to);
      }
      LogicalType cut = new LogicalType(to.kind(), 0, to.kind() == Kind.DATE ? 0 : from.scale());
      Term moment = Term.strict(cut, betweenMoments(from, cut), term);
      return holdsAlike(cut, to) ? moment.relabelled(to) : exactly(moment, to);
    } else if (source == Types.Family.TEXT && target != source) {
      Term trimmed = TextFunctions.trim(TextFunctions.Ends.BOTH, List.of(term));
      // Text is rounded to the nearest float, as a number is.
      return Types.isFloat(to)
          ? Term.strict(
              to,
              (args, out) -> ValueParser.add(out, args.array(0), args.start(0), args.end(0)),
              trimmed)
          : exactly(trimmed, to);
    } else if (source != target && target != Types.Family.TEXT) {
      throw new Refusal(
          from + " cannot be cast to " + to, "Cast it to text first, if that is meant");
    }
    return exactly(term, to);
  }

  private static Kernel betweenNumbers(LogicalType from, LogicalType to) {
    if (Types.isFloat(to)) {
      return (args, out) -> {
        double value = toDouble(args, from);
        double fitted = to.kind() == Kind.FLOAT32 ? (float) value : value;
        out.addDouble(Double.isInfinite(value) ? value : Arithmetic.finite(fitted));
      };
    }
    if (Types.isFloat(from)) {
      return (args, out) -> {
        double value = args.getDouble(0);
        if (Double.isFinite(value) && to.kind() == Kind.INTEGER) {
          Arithmetic.add(out, new BigDecimal(Math.rint(value)));
        } else if (Double.isFinite(value)) {
          Arithmetic.add(
              out, new BigDecimal(ValueText.of(args.vector(0), args.row(0))).stripTrailingZeros());
        } else {
          ValueParser.add(out, Double.toString(value));
        }
      };
    }
    return (args, out) -> {
      if (from.kind() == Kind.DECIMAL && !Values.isFinite(args.vector(0), args.row(0))) {
        ValueParser.add(out, ValueText.of(args.vector(0), args.row(0)));
      } else if (from.isLong() && to.isLong()) {
        Arithmetic.add(
            out,
            Arithmetic.rescale(args.getLong(0), to.scale() - from.scale(), RoundingMode.HALF_UP));
      } else {
        Arithmetic.add(out, args.decimal(0));
      }
    };
  }

  private static double toDouble(Args args, LogicalType from) {
    if (Types.isFloat(from)) {
      return args.getDouble(0);
    }
    // Both are exact as doubles, so their quotient is the nearest double to the decimal.
    if (from.isLong() && args.getLong(0) > -1L << 53 && args.getLong(0) < 1L << 53) {
      return (double) args.getLong(0) / (double) Values.powerOfTen(from.scale());
    }
    String text = ValueText.of(args.vector(0), args.row(0));
    return text.endsWith("y") || text.equals("NaN")
        ? Double.parseDouble(text)
        : Arithmetic.finite(Double.parseDouble(text));
  }

  private static Kernel betweenMoments(LogicalType from, LogicalType to) {
    return (args, out) -> {
      long value = args.getLong(0);
      if (Temporals.isInfinite(value) && Types.family(to) == Types.Family.MOMENT) {
        out.addLong(value);
        return;
      }
      long timestamp =
          from.kind() == Kind.DATE || Temporals.isInfinite(value)
              ? Temporals.timestamp(Math.max(value, -Long.MAX_VALUE), 0)
              : value;
      if (to.kind() == Kind.DATE) {
        out.addLong(Temporals.dateOf(timestamp));
      } else {
        out.addLong(
            Types.family(to) == Types.Family.CLOCK ? Temporals.ticksOf(timestamp) : timestamp);
      }
    };
  }

  /** The conversion that targets make, which changes no value. */
  private static Term exactly(Term term, LogicalType to) {
    Conversion conversion =
        new Conversion(new Column("", to), Limits.holding(Limits.Oddity.values()), Set.of());
    Term.Evaluator evaluator =
        rows -> {
          try {
            return conversion.apply(term.evaluate(rows));
          } catch (BadRow e) {
            throw new RowFault(rows.inBatch(e.row()), e.reason());
          }
        };
    return Term.of(to, evaluator, List.of(term)).nullableIf(term.nullable());
  }
}
