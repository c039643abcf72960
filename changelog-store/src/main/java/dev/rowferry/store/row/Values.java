package dev.rowferry.store.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Values as Java objects, for drivers and libraries that take nothing else. */
public final class Values {
  /** Not a number, in a decimal that is held as a long. */
  public static final long DECIMAL_NAN = Long.MIN_VALUE;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, n -> n * 10).limit(19).toArray();

  private Values() {}

  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /**
   * A Boolean, Long, BigDecimal, Float, Double, String, byte[], LocalDate, LocalDateTime,
   * OffsetDateTime, LocalTime or Duration.
   *
   * @throws BadValue if that class has no such value: a zero date, say
   */
  public static @Nullable Object get(ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (vector.type().kind()) {
      case BOOLEAN -> vector.getLong(row) != 0;
      case INTEGER -> vector.getLong(row);
      case DECIMAL -> decimal(vector, row);
      case FLOAT32 -> (float) vector.getDouble(row);
      case FLOAT64 -> vector.getDouble(row);
      case TEXT, CHAR, JSON, UUID -> string(vector, row);
      case BINARY, FIXED_BINARY ->
          Arrays.copyOfRange(vector.array(), vector.offset(row), vector.offset(row + 1));
      case DATE -> Temporals.toLocalDate(vector.getLong(row));
      case TIMESTAMP -> Temporals.toLocalDateTime(vector.getLong(row));
      case INSTANT -> Temporals.toLocalDateTime(vector.getLong(row)).atOffset(ZoneOffset.UTC);
      case OFFSET_TIMESTAMP -> OffsetDateTime.parse(string(vector, row).replace(' ', 'T'));
      case TIME -> time(vector.getLong(row));
      case DURATION -> Duration.ofNanos(vector.getLong(row)).multipliedBy(Temporals.NANOS_PER_TICK);
    };
  }

  /**
   * Adds an object of a class that {@link #get} gives, or any whose text is a value of the type.
   *
   * @throws BadValue if the vector's type cannot hold it exactly
   */
  public static void add(ColumnVector vector, @Nullable Object value) {
    LogicalType.Kind kind = vector.type().kind();
    if (value == null) {
      vector.addNull();
    } else if (value instanceof byte[] bytes) {
      if (!vector.type().isBinary()) {
        throw new BadValue("is binary, not " + vector.type());
      }
      vector.addBytes(bytes);
    } else if (value instanceof Long number && kind == LogicalType.Kind.INTEGER) {
      vector.addLong(number);
    } else if (value instanceof Double number && kind == LogicalType.Kind.FLOAT64) {
      vector.addDouble(number);
    } else if (value instanceof LocalDate date && kind == LogicalType.Kind.DATE) {
      vector.addLong(Temporals.date(date));
    } else if (value instanceof LocalDateTime time && kind == LogicalType.Kind.TIMESTAMP) {
      vector.addLong(Temporals.timestamp(time));
    } else if (value instanceof Duration duration && kind == LogicalType.Kind.DURATION) {
      vector.addLong(Temporals.ticksOfNanos(duration.toNanos()));
    } else {
      ValueParser.add(vector, value.toString());
    }
  }

  /** The text of a value that is held as UTF-8 or ASCII. */
  public static String string(ColumnVector vector, int row) {
    return new String(vector.array(), vector.offset(row), vector.length(row), UTF_8);
  }

  public static BigDecimal decimal(ColumnVector vector, int row) {
    if (!isFinite(vector, row)) {
      throw new BadValue("is not a finite number");
    }
    return vector.isLong()
        ? BigDecimal.valueOf(vector.getLong(row), vector.type().scale())
        : new BigDecimal(string(vector, row));
  }

  /** Whether a decimal is neither NaN nor an infinity. */
  public static boolean isFinite(ColumnVector decimals, int row) {
    return decimals.isLong()
        ? decimals.getLong(row) != DECIMAL_NAN
        : decimals.array()[decimals.offset(row + 1) - 1] <= '9';
  }

  private static LocalTime time(long ticks) {
    if (ticks < 0 || ticks >= Temporals.TICKS_PER_DAY) {
      throw new BadValue("is not a time before 24:00");
    }
    return LocalTime.ofNanoOfDay(ticks * Temporals.NANOS_PER_TICK);
  }
}
