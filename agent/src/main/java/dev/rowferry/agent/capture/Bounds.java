package dev.rowferry.agent.capture;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.shape.Order;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** The values that reads start from, each as a vector that holds only it. */
final class Bounds {
  private static final int ROW_VERSION_BYTES = 8;
  private static final int UNBOUNDED_DIGITS = 28;

  private Bounds() {}

  static boolean hasDate(LogicalType type) {
    return switch (type.kind()) {
      case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP -> true;
      default -> false;
    };
  }

  static boolean isRowVersion(LogicalType type) {
    return type.isBinary() && type.size() == ROW_VERSION_BYTES;
  }

  /** Whether a column of this type can be a watermark. */
  static boolean isOrdered(LogicalType type) {
    return switch (type.kind()) {
      case INTEGER, DECIMAL, FLOAT32, FLOAT64, TEXT, CHAR, BINARY, FIXED_BINARY -> true;
      default -> hasDate(type);
    };
  }

  static ColumnVector parse(LogicalType type, String text) {
    ColumnVector value = new ColumnVector(type);
    ValueParser.add(value, text);
    return value;
  }

  static ColumnVector minimum(Column column, Increments engine) {
    LogicalType type = column.type();
    if (hasDate(type)) {
      return time(type, engine.firstDay(column).atStartOfDay().atOffset(ZoneOffset.UTC));
    }
    boolean unsigned =
        String.valueOf(column.nativeType()).contains("unsigned")
            || (type.kind() == Kind.INTEGER && type.size() % 2 == 1);
    int digits = type.size() == LogicalType.UNBOUNDED ? UNBOUNDED_DIGITS : type.size();
    return parse(
        type,
        switch (type.kind()) {
          case INTEGER -> unsigned ? "0" : Long.toString(-1L << (type.size() - 1));
          case DECIMAL -> unsigned ? "0" : "-" + "9".repeat(digits) + "e-" + type.scale();
          case FLOAT32, FLOAT64 -> Float.toString(-Float.MAX_VALUE);
          case BINARY -> "\\x";
          case FIXED_BINARY -> "\\x" + "00".repeat(type.size());
          default -> "";
        });
  }

  /**
   * A moment as a type with a date in it, cut to its digits. One without a zone gets the time of
   * day.
   */
  static ColumnVector time(LogicalType type, OffsetDateTime time) {
    long unit = Temporals.ticksPerDigit(type.scale()) * Temporals.NANOS_PER_TICK;
    OffsetDateTime cut = time.minusNanos(time.getNano() % unit);
    LocalDateTime utc = cut.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
    ColumnVector value = new ColumnVector(type);
    switch (type.kind()) {
      case DATE -> value.addLong(Temporals.date(cut.toLocalDate()));
      case TIMESTAMP -> value.addLong(Temporals.timestamp(cut.toLocalDateTime()));
      case INSTANT -> value.addLong(Temporals.timestamp(utc));
      default -> {
        ValueText.timestamp(Temporals.timestamp(utc), "+00:00", value.nextValue());
        value.endValue();
      }
    }
    return value;
  }

  /** The moment of a value with a date in it; one without a zone is taken to be in this one. */
  static OffsetDateTime moment(ColumnVector values, int row, ZoneOffset zone) {
    Object value = Values.get(values, row);
    return value instanceof LocalDate date
        ? date.atStartOfDay().atOffset(zone)
        : value instanceof LocalDateTime time
            ? time.atOffset(zone)
            : (OffsetDateTime) requireNonNull(value);
  }

  static Order order(LogicalType type) {
    return type.kind() == Kind.OFFSET_TIMESTAMP
        ? (left, i, right, j) ->
            OffsetDateTime.timeLineOrder()
                .compare(moment(left, i, ZoneOffset.UTC), moment(right, j, ZoneOffset.UTC))
        : Order.of(type);
  }

  /** False for what is no place to go on from: infinities, NaN and days that are on no calendar. */
  static boolean isOrdinary(ColumnVector values, int row) {
    return switch (values.type().kind()) {
      case DATE -> Temporals.isOnCalendar(values.getLong(row));
      case TIMESTAMP, INSTANT -> Temporals.isOnCalendar(Temporals.dateOf(values.getLong(row)));
      case DECIMAL -> Values.isFinite(values, row);
      case FLOAT32, FLOAT64 -> Double.isFinite(values.getDouble(row));
      default -> true;
    };
  }

  /** A value a little below one without a date, so that a {@code >} takes in its equals. */
  static ColumnVector justBelow(ColumnVector value) {
    LogicalType type = value.type();
    ColumnVector below = new ColumnVector(type);
    switch (type.kind()) {
      case INTEGER -> below.addLong(value.getLong(0) - 1);
      case DECIMAL -> {
        BigDecimal number = Values.decimal(value, 0);
        Values.add(below, number.subtract(number.ulp()).toPlainString());
      }
      case FLOAT32 -> below.addDouble(Math.nextDown((float) value.getDouble(0)));
      case FLOAT64 -> below.addDouble(Math.nextDown(value.getDouble(0)));
      case TEXT, CHAR -> Values.add(below, Values.string(value, 0).replaceFirst("(?s).\\z", ""));
      default -> below.addFrom(value, 0);
    }
    return below;
  }
}
