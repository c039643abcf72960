package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.agent.dialect.Floats;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * MySQL reads a number in JSON as its digits, made a double, times a power of ten. That rounds
 * twice, and leaves about one long number in twelve off in its last digit. Such numbers are sent in
 * a spelling that both this and an exact reading take to the right double.
 */
final class JsonDoubles {
  /** Up to these, the digits and the power are both exact as doubles. */
  private static final int EXACT_DIGITS = 15;

  private static final int EXACT_POWER = 22;
  private static final int MAX_POWER = 308;
  private static final int MAX_DIGITS = 120;
  private static final int STEPS = 20;
  private static final Pattern STRING_OR_NUMBER =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(-?[0-9][0-9.eE+-]*+)");

  private JsonDoubles() {}

  /** Throws {@link BadValue} for a number that no spelling brings in whole. */
  static String spelling(String text) {
    if (text.length() <= EXACT_DIGITS && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
      return text;
    }
    BigDecimal number = new BigDecimal(text);
    boolean exact =
        number.precision() <= EXACT_DIGITS && Math.abs((long) number.scale()) <= EXACT_POWER;
    boolean integer = text.matches("-?[0-9]+") && fitsInteger(number.toBigInteger());
    if (exact || integer || number.signum() == 0) {
      return text;
    }
    double value = Double.parseDouble(text);
    return Optional.of(number)
        .filter(Floats::keeps)
        .flatMap(kept -> spelled(kept, value).or(() -> respelled(value)))
        .orElseThrow(
            () ->
                new BadValue(
                    "has a number that the JSON column would round, and a text column keep"));
  }

  private static boolean fitsInteger(BigInteger number) {
    return number.bitLength() <= (number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
  }

  /** Tries decimals of more and more digits, from all over the range that rounds to the value. */
  private static Optional<String> respelled(double value) {
    BigDecimal step = new BigDecimal(Math.ulp(value)).divide(BigDecimal.valueOf(STEPS));
    for (int digits = EXACT_DIGITS; digits <= MAX_DIGITS; digits++) {
      for (int tried = 0; tried <= STEPS; tried++) {
        int steps = tried % 2 == 0 ? tried / 2 : -(tried + 1) / 2;
        BigDecimal near =
            new BigDecimal(value)
                .add(step.multiply(BigDecimal.valueOf(steps)))
                .round(new MathContext(digits));
        Optional<String> spelling = spelled(near, value);
        if (spelling.isPresent()) {
          return spelling;
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<String> spelled(BigDecimal number, double value) {
    return Optional.of(number)
        .filter(near -> asRead(near.unscaledValue(), -near.scale()) == value)
        .map(near -> near.unscaledValue() + "e" + -near.scale())
        .filter(text -> Double.parseDouble(text) == value);
  }

  /** The server's own arithmetic. It gathers digits in an integer while they fit one. */
  private static double asRead(BigInteger number, int power) {
    String digits = number.abs().toString();
    BigInteger gathered = number;
    int count = digits.length();
    for (; !fitsInteger(gathered); count--) {
      gathered = gathered.divide(BigInteger.TEN);
    }
    double magnitude = gathered.abs().doubleValue();
    for (; count < digits.length(); count++) {
      magnitude = magnitude * 10 + (digits.charAt(count) - '0');
    }
    double value = magnitude * number.signum();
    return power < -MAX_POWER
        ? scaled(scaled(value, -MAX_POWER), power + MAX_POWER)
        : scaled(value, power);
  }

  private static double scaled(double value, int power) {
    double factor = Double.parseDouble("1e" + Math.abs(power));
    return power < 0 ? value / factor : value * factor;
  }

  /** The same rows, with the numbers in their JSON columns respelled. */
  static RowBatch respell(List<Column> columns, RowBatch rows) {
    ColumnVector[] vectors = new ColumnVector[rows.width()];
    Arrays.setAll(
        vectors,
        i ->
            columns.get(i).type().equals(LogicalType.JSON)
                ? respell(rows.column(i))
                : rows.column(i));
    return new RowBatch(vectors);
  }

  private static ColumnVector respell(ColumnVector documents) {
    ColumnVector result =
        new ColumnVector(documents.type(), documents.size(), documents.offset(documents.size()));
    for (int row = 0; row < documents.size(); row++) {
      Values.add(result, documents.isNull(row) ? null : respell(Values.string(documents, row)));
    }
    return result;
  }

  private static String respell(String document) {
    Matcher token = STRING_OR_NUMBER.matcher(document);
    StringBuilder result = new StringBuilder(document.length());
    int copied = 0;
    while (token.find()) {
      if (token.start(1) >= 0) {
        result.append(document, copied, token.start()).append(spelling(token.group()));
        copied = token.end();
      }
    }
    return result.append(document, copied, document.length()).toString();
  }
}
