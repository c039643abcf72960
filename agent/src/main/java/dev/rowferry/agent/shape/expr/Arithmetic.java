package dev.rowferry.agent.shape.expr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/** Operators and functions of numbers. Integers and decimals are exact, and overflow is a fault. */
final class Arithmetic {
  /** A quotient of decimals has at least this many digits after the point. */
  private static final int QUOTIENT_SCALE = 16;

  private static final int MAX_ROUNDING_DIGITS = 1000;

  private Arithmetic() {}

  /** One of {@code + - * / %}. */
  static Term operate(char operator, Term first, Term second) {
    String user = String.valueOf(operator);
    Term left = Types.asNumber(first, user);
    Term right = Types.asNumber(second, user);
    if (Types.isFloat(left.type()) || Types.isFloat(right.type())) {
      return Term.strict(
          LogicalType.FLOAT64,
          (args, out) -> out.addDouble(floats(operator, args.getDouble(0), args.getDouble(1))),
          Casts.cast(left, LogicalType.FLOAT64),
          Casts.cast(right, LogicalType.FLOAT64));
    }
    LogicalType type = resultType(operator, left, right);
    Kernel kernel;
    if (type.kind() == Kind.INTEGER
        || (type.isLong()
            && operator != '/'
            && operator != '%'
            && left.type().isLong()
            && right.type().isLong())) {
      long leftUnit = operator == '*' ? 1 : Values.powerOfTen(type.scale() - left.type().scale());
      long rightUnit = operator == '*' ? 1 : Values.powerOfTen(type.scale() - right.type().scale());
      kernel =
          (args, out) ->
              out.addLong(
                  longs(operator, args.unscaled(0) * leftUnit, args.unscaled(1) * rightUnit));
    } else {
      kernel = (args, out) -> add(out, decimals(operator, args.decimal(0), args.decimal(1)));
    }
    Term result = Term.strict(type, kernel, left, right);
    return operator == '+' || operator == '-' ? result.oneToOneWithEither(left, right) : result;
  }

  private static LogicalType resultType(char operator, Term left, Term right) {
    if (left.kind() == Kind.INTEGER && right.kind() == Kind.INTEGER) {
      return LogicalType.INT64;
    }
    if (Types.isUnbounded(left) || Types.isUnbounded(right)) {
      return LogicalType.DECIMAL;
    }
    int leftWhole = Types.wholeDigits(left);
    int rightWhole = Types.wholeDigits(right);
    int rightScale = right.type().scale();
    int scale = Math.max(left.type().scale(), rightScale);
    return switch (operator) {
      case '*' -> Types.decimal(leftWhole + rightWhole, left.type().scale() + rightScale);
      case '/' -> Types.decimal(leftWhole + rightScale, Math.max(scale, QUOTIENT_SCALE));
      case '%' -> Types.decimal(Math.min(leftWhole, rightWhole), scale);
      default -> Types.decimal(Math.max(leftWhole, rightWhole) + 1, scale);
    };
  }

  private static long longs(char operator, long left, long right) {
    return switch (operator) {
      case '+' -> Math.addExact(left, right);
      case '-' -> Math.subtractExact(left, right);
      case '*' -> Math.multiplyExact(left, right);
      default -> {
        requireDivisor(right != 0);
        yield operator == '%' ? left % right : right == -1 ? Math.negateExact(left) : left / right;
      }
    };
  }

  private static BigDecimal decimals(char operator, BigDecimal left, BigDecimal right) {
    return switch (operator) {
      case '+' -> left.add(right);
      case '-' -> left.subtract(right);
      case '*' -> left.multiply(right);
      default -> {
        requireDivisor(right.signum() != 0);
        int scale = Math.max(left.scale(), right.scale());
        yield operator == '%'
            ? left.remainder(right).setScale(scale)
            : left.divide(right, Math.max(scale, QUOTIENT_SCALE), RoundingMode.HALF_UP);
      }
    };
  }

  private static double floats(char operator, double left, double right) {
    double result =
        switch (operator) {
          case '+' -> left + right;
          case '-' -> left - right;
          case '*' -> left * right;
          default -> {
            requireDivisor(right != 0);
            yield operator == '%' ? left % right : left / right;
          }
        };
    return Double.isFinite(left) && Double.isFinite(right) ? finite(result) : result;
  }

  private static void requireDivisor(boolean notZero) {
    if (!notZero) {
      throw new BadValue("is divided by zero");
    }
  }

  static Term negate(Term term) {
    return unary(term, "-", Math::negateExact, value -> -value, BigDecimal::negate)
        .oneToOneWith(term);
  }

  static Term abs(Term term) {
    return unary(term, "abs", Math::absExact, Math::abs, BigDecimal::abs);
  }

  static Term sign(Term term) {
    Term number = Types.asNumber(term, "sign");
    return Term.strict(
        LogicalType.INT32,
        (args, out) ->
            out.addLong(
                Types.isFloat(number.type())
                    ? (long) Math.signum(args.getDouble(0))
                    : args.decimal(0).signum()),
        number);
  }

  private static Term unary(
      Term term,
      String user,
      LongUnaryOperator ofLong,
      DoubleUnaryOperator ofDouble,
      UnaryOperator<BigDecimal> ofDecimal) {
    Term number = Types.asNumber(term, user);
    LogicalType type = number.kind() == Kind.INTEGER ? LogicalType.INT64 : number.type();
    Kernel kernel;
    if (Types.isFloat(type)) {
      kernel = (args, out) -> out.addDouble(ofDouble.applyAsDouble(args.getDouble(0)));
    } else if (type.isLong()) {
      kernel = (args, out) -> out.addLong(ofLong.applyAsLong(args.unscaled(0)));
    } else {
      kernel = (args, out) -> add(out, ofDecimal.apply(args.decimal(0)));
    }
    return Term.strict(type, kernel, number);
  }

  /** Rounds to the digits that the second argument gives, or to none. */
  static Term round(String user, RoundingMode mode, List<Term> terms) {
    Term number = Types.asNumber(terms.get(0), user);
    long wanted =
        terms.size() == 1
            ? 0
            : Types.asInteger(terms.get(1), user)
                .requireConstant("the number of digits")
                .getLong(0);
    if (wanted > MAX_ROUNDING_DIGITS || wanted < -MAX_ROUNDING_DIGITS) {
      throw new Refusal(
          user + " takes at most " + MAX_ROUNDING_DIGITS + " digits", "Ask for fewer");
    }
    int digits = (int) wanted;
    if (Types.isFloat(number.type())) {
      return Term.strict(
          LogicalType.FLOAT64,
          (args, out) -> {
            double value = args.getDouble(0);
            out.addDouble(
                Double.isFinite(value)
                    ? BigDecimal.valueOf(value).setScale(digits, mode).doubleValue()
                    : value);
          },
          number);
    }
    LogicalType type =
        number.kind() == Kind.INTEGER && digits <= 0
            ? LogicalType.INT64
            : Types.isUnbounded(number)
                ? LogicalType.DECIMAL
                : Types.decimal(Types.wholeDigits(number) + 1, Math.max(0, digits));
    int shift = digits - number.type().scale();
    Kernel kernel =
        type.isLong() && number.type().isLong() && digits >= 0
            ? (args, out) -> out.addLong(rescale(args.unscaled(0), shift, mode))
            : (args, out) -> add(out, args.decimal(0).setScale(digits, mode));
    return Term.strict(type, kernel, number);
  }

  /** Multiplies by a power of ten between -18 and 18. */
  static long rescale(long value, int exponent, RoundingMode mode) {
    if (exponent >= 0) {
      return Math.multiplyExact(value, Values.powerOfTen(exponent));
    }
    long unit = Values.powerOfTen(-exponent);
    long rest = value % unit;
    boolean away =
        switch (mode) {
          case HALF_UP -> 2 * Math.abs(rest) >= unit;
          case CEILING -> rest > 0;
          case FLOOR -> rest < 0;
          default -> false;
        };
    return value / unit + (away ? Long.signum(rest) : 0);
  }

  /** Adds an integer, or a decimal's digits, if the vector's type has room for it. */
  static void add(ColumnVector out, long unscaled) {
    LogicalType type = out.type();
    int spare = Long.SIZE - type.size();
    boolean fits =
        type.kind() == Kind.INTEGER
            ? unscaled << spare >> spare == unscaled
            : Math.absExact(unscaled) < Values.powerOfTen(type.size());
    if (!fits) {
      throw new BadValue("is out of range for " + type);
    }
    out.addLong(unscaled);
  }

  /** Adds a number, rounded half away from zero to the vector's scale. */
  static void add(ColumnVector out, BigDecimal value) {
    LogicalType type = out.type();
    BigDecimal fitted =
        type.size() == LogicalType.UNBOUNDED
            ? value
            : value.setScale(type.scale(), RoundingMode.HALF_UP);
    if (out.isLong()) {
      add(out, fitted.unscaledValue().longValueExact());
    } else if (type.size() != LogicalType.UNBOUNDED && fitted.precision() > type.size()) {
      throw new BadValue("is out of range for " + type);
    } else {
      out.addBytes(fitted.toPlainString().getBytes(ISO_8859_1));
    }
  }

  static double finite(double value) {
    if (Double.isInfinite(value)) {
      throw new BadValue("is out of range for a floating-point number");
    }
    return value;
  }
}
