package dev.rowferry.agent.shape.expr;

import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Which types go together, and the conversions that an operation makes unasked. */
final class Types {
  /** The most digits that a decimal type states; results with more are unbounded. */
  private static final int MAX_DIGITS = 1000;

  private static final double DIGITS_PER_BIT = Math.log10(2);

  /** Types whose values can be compared, or chosen between. */
  enum Family {
    NUMBER,
    TEXT,
    BOOLEAN,
    UUID,
    BINARY,
    MOMENT,
    CLOCK
  }

  private Types() {}

  static Family family(LogicalType type) {
    return switch (type.kind()) {
      case INTEGER, DECIMAL, FLOAT32, FLOAT64 -> Family.NUMBER;
      case TEXT, CHAR, JSON -> Family.TEXT;
      case BOOLEAN -> Family.BOOLEAN;
      case UUID -> Family.UUID;
      case BINARY, FIXED_BINARY -> Family.BINARY;
      case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP -> Family.MOMENT;
      case TIME, DURATION -> Family.CLOCK;
    };
  }

  static boolean isFloat(LogicalType type) {
    return type.kind() == Kind.FLOAT32 || type.kind() == Kind.FLOAT64;
  }

  static boolean isUnbounded(Term number) {
    return number.kind() == Kind.DECIMAL && number.type().size() == LogicalType.UNBOUNDED;
  }

  /** The most digits that an integer or a bounded decimal has before the point. */
  static int wholeDigits(Term number) {
    ColumnVector constant = number.constant();
    if (number.kind() == Kind.DECIMAL) {
      return number.type().size() - number.type().scale();
    }
    return constant == null
        ? (int) Math.ceil((number.type().size() - 1) * DIGITS_PER_BIT)
        : BigDecimal.valueOf(constant.getLong(0)).precision();
  }

  static LogicalType decimal(int wholeDigits, int scale) {
    return wholeDigits + scale > MAX_DIGITS
        ? LogicalType.DECIMAL
        : LogicalType.decimal(Math.max(1, wholeDigits + scale), scale);
  }

  /** Text of at most this many characters, or unbounded if no type states so many. */
  static LogicalType text(long characters) {
    return characters > Integer.MAX_VALUE
        ? LogicalType.TEXT
        : LogicalType.text((int) Math.max(1, characters));
  }

  /** The most characters or bytes in a value; for an unbounded type, more than any type states. */
  static long length(Term term) {
    return term.type().size() == LogicalType.UNBOUNDED
        ? Integer.MAX_VALUE + 1L
        : term.type().size();
  }

  /** The term as plain text, without padding. */
  static Term asText(Term term, String user) {
    require(term, Family.TEXT, user, "text");
    return Casts.cast(term, LogicalType.text(term.type().size()));
  }

  static Term asInteger(Term term, String user) {
    Term typed = adopt(term, LogicalType.INT64);
    if (typed.kind() != Kind.INTEGER) {
      throw wrongType(term, user, "a whole number");
    }
    return typed;
  }

  static Term asNumber(Term term, String user) {
    return require(adopt(term, LogicalType.INT32), Family.NUMBER, user, "a number");
  }

  static Term asCondition(Term term, String user) {
    return require(adopt(term, LogicalType.BOOLEAN), Family.BOOLEAN, user, "a condition");
  }

  /** A date, or a timestamp; one with an offset becomes an instant. */
  static Term asMoment(Term term, String user) {
    Term moment =
        require(adopt(term, LogicalType.DATE), Family.MOMENT, user, "a date or timestamp");
    return moment.kind() == Kind.OFFSET_TIMESTAMP
        ? Casts.cast(moment, LogicalType.temporal(Kind.INSTANT, moment.type().scale()))
        : moment;
  }

  /** The terms, converted without loss to the one type that holds them all. */
  static Term[] unify(List<Term> terms, String user) {
    LogicalType wanted =
        terms.stream()
            .filter(term -> !term.untyped())
            .map(Term::type)
            .findFirst()
            .orElse(LogicalType.TEXT);
    List<Term> typed = terms.stream().map(term -> adopt(term, wanted)).toList();
    for (Term term : typed) {
      if (family(term.type()) != family(wanted)) {
        throw new Refusal(
            user + " cannot mix " + wanted + " with " + term.type(),
            "Convert one of them with CAST, or put a constant in single quotes");
      }
    }
    List<Term> valued = typed.stream().filter(term -> !term.isNullConstant()).toList();
    LogicalType common = common(valued.isEmpty() ? typed : valued);
    return typed.stream().map(term -> Casts.cast(term, common)).toArray(Term[]::new);
  }

  /** Gives NULL or quoted text a type of the wanted one's family. */
  static Term adopt(Term term, LogicalType wanted) {
    if (!term.untyped() || family(wanted) == Family.TEXT) {
      return term;
    }
    if (term.isNullConstant()) {
      return Term.constant(Term.nullOf(wanted));
    }
    String text = Values.string(term.requireConstant("text"), 0).strip();
    return switch (family(wanted)) {
      case NUMBER -> isFloat(wanted) ? Term.constant(wanted, text) : number(text);
      case MOMENT ->
          text.contains(":")
              ? temporal(
                  wanted.kind() == Kind.DATE || wanted.kind() == Kind.TIMESTAMP
                      ? Kind.TIMESTAMP
                      : Kind.INSTANT,
                  text)
              : Term.constant(LogicalType.DATE, text);
      case CLOCK -> temporal(wanted.kind(), text);
      case BINARY -> Term.constant(LogicalType.BINARY, text);
      default -> Term.constant(wanted, text);
    };
  }

  /** A number as it is written, exactly, in the narrowest type that is usual for it. */
  static Term number(String text) {
    Term any = Term.constant(LogicalType.DECIMAL, text);
    if (!Values.isFinite(any.requireConstant("a number"), 0)) {
      return any;
    }
    BigDecimal value = Values.decimal(any.requireConstant("a number"), 0);
    int bits = value.unscaledValue().bitLength();
    if (text.matches("[-+]?\\d+") && bits < Long.SIZE) {
      return Term.constant(bits < Integer.SIZE ? LogicalType.INT32 : LogicalType.INT64, text);
    }
    return Term.constant(
        decimal(Math.max(0, value.precision() - value.scale()), value.scale()), text);
  }

  /** A time or timestamp as it is written, with just the digits after the second that it needs. */
  static Term temporal(Kind kind, String text) {
    long ticks =
        Term.constant(LogicalType.temporal(kind, 0), text).requireConstant("a time").getLong(0);
    int digits = 0;
    while (!Temporals.isInfinite(ticks) && ticks % Temporals.ticksPerDigit(digits) != 0) {
      digits++;
    }
    return Term.constant(LogicalType.temporal(kind, digits), text);
  }

  private static LogicalType common(List<Term> terms) {
    Term first = terms.get(0);
    if (first.kind() != Kind.CHAR
        && first.kind() != Kind.OFFSET_TIMESTAMP
        && terms.stream().allMatch(term -> term.type().equals(first.type()))) {
      return first.type();
    }
    Set<Kind> kinds = terms.stream().map(Term::kind).collect(Collectors.toSet());
    int scale = (int) most(terms, term -> term.type().scale());
    return switch (family(first.type())) {
      case TEXT -> text(most(terms, Types::length));
      case BINARY -> LogicalType.binary(text(most(terms, Types::length)).size());
      case CLOCK ->
          LogicalType.temporal(kinds.contains(Kind.DURATION) ? Kind.DURATION : Kind.TIME, scale);
      case MOMENT ->
          LogicalType.temporal(
              Set.of(Kind.DATE, Kind.TIMESTAMP).containsAll(kinds) ? Kind.TIMESTAMP : Kind.INSTANT,
              scale);
      case NUMBER -> {
        if (kinds.contains(Kind.FLOAT32) || kinds.contains(Kind.FLOAT64)) {
          yield LogicalType.FLOAT64;
        } else if (!kinds.contains(Kind.DECIMAL)) {
          yield LogicalType.integer((int) most(terms, Types::length));
        }
        yield terms.stream().anyMatch(Types::isUnbounded)
            ? LogicalType.DECIMAL
            : decimal((int) most(terms, Types::wholeDigits), scale);
      }
      case BOOLEAN, UUID -> first.type();
    };
  }

  private static long most(List<Term> terms, ToLongFunction<Term> measure) {
    return terms.stream().mapToLong(measure).max().orElseThrow();
  }

  private static Term require(Term term, Family family, String user, String wanted) {
    if (family(term.type()) != family) {
      throw wrongType(term, user, wanted);
    }
    return term;
  }

  static Refusal wrongType(Term term, String user, String wanted) {
    return new Refusal(
        user + " takes " + wanted + ", not " + term.type(),
        wanted.equals("a condition")
            ? "Compare the value with something"
            : "Convert the value with CAST");
  }
}
