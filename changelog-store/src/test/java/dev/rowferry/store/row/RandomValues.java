package dev.rowferry.store.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.store.row.LogicalType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;

/** Valid values of every kind, with the extremes among them. */
public final class RandomValues {
  public static final List<LogicalType> TYPES =
      List.of(
          LogicalType.BOOLEAN,
          LogicalType.integer(8),
          LogicalType.integer(33),
          LogicalType.INT64,
          LogicalType.decimal(12, 2),
          LogicalType.decimal(18, 18),
          LogicalType.decimal(65, 30),
          LogicalType.decimal(20, 0),
          LogicalType.DECIMAL,
          LogicalType.FLOAT32,
          LogicalType.FLOAT64,
          LogicalType.TEXT,
          new LogicalType(Kind.CHAR, 20, 0),
          LogicalType.JSON,
          LogicalType.UUID,
          LogicalType.BINARY,
          new LogicalType(Kind.FIXED_BINARY, 3, 0),
          LogicalType.DATE,
          LogicalType.temporal(Kind.TIMESTAMP, 0),
          LogicalType.temporal(Kind.TIMESTAMP, 7),
          LogicalType.temporal(Kind.INSTANT, 6),
          LogicalType.temporal(Kind.OFFSET_TIMESTAMP, 3),
          LogicalType.temporal(Kind.TIME, 3),
          LogicalType.temporal(Kind.DURATION, 6));

  private static final int[] CHARACTERS = {
    0, 1, 'a', 'Z', ' ', '\'', 0xe9, 0x6771, 0xffff, 0x1f600
  };

  private RandomValues() {}

  /** Rows in which each column has none, some or only NULLs. */
  public static RowBatch batch(List<LogicalType> types, int rows, Random random) {
    RowBatch batch = RowBatch.empty(types);
    for (int i = 0; i < types.size(); i++) {
      int nullsInFour = new int[] {0, 0, 1, 4}[random.nextInt(4)];
      for (int row = 0; row < rows; row++) {
        if (random.nextInt(4) < nullsInFour) {
          batch.column(i).addNull();
        } else {
          add(batch.column(i), random);
        }
      }
    }
    return batch;
  }

  public static void add(ColumnVector vector, Random random) {
    LogicalType type = vector.type();
    switch (type.kind()) {
      case BOOLEAN -> vector.addLong(random.nextInt(2));
      case INTEGER -> vector.addLong(number(random) >> (Long.SIZE - type.size()));
      case DECIMAL -> decimal(vector, random);
      case FLOAT32 -> vector.addDouble(Float.intBitsToFloat(random.nextInt()));
      case FLOAT64 -> vector.addDouble(Double.longBitsToDouble(number(random)));
      case TEXT, CHAR, JSON -> {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(6); left > 0; left--) {
          text.appendCodePoint(CHARACTERS[random.nextInt(CHARACTERS.length)]);
        }
        vector.addBytes(text.toString().getBytes(UTF_8));
      }
      case UUID ->
          vector.addBytes(
              new UUID(random.nextLong(), random.nextLong()).toString().getBytes(UTF_8));
      case BINARY, FIXED_BINARY -> {
        byte[] bytes = new byte[type.size() > 0 ? type.size() : random.nextInt(5)];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) (number(random) >> random.nextInt(64));
        }
        vector.addBytes(bytes);
      }
      case DATE -> vector.addLong(orInfinite(date(random), random));
      case TIMESTAMP, INSTANT ->
          vector.addLong(
              orInfinite(
                  Temporals.timestamp(date(random), ticks(type, Temporals.TICKS_PER_DAY, random)),
                  random));
      case OFFSET_TIMESTAMP ->
          ValueParser.add(
              vector,
              String.format(
                  Locale.ROOT,
                  "%04d-02-28 23:59:59.%03d%+03d:30",
                  random.nextInt(1, 10_000),
                  random.nextInt(1000),
                  random.nextInt(-12, 14)));
      case TIME -> vector.addLong(ticks(type, Temporals.TICKS_PER_DAY + 1, random));
      case DURATION ->
          vector.addLong(
              ticks(type, 40 * Temporals.TICKS_PER_DAY, random) * (random.nextBoolean() ? 1 : -1));
    }
  }

  private static long number(Random random) {
    return switch (random.nextInt(8)) {
      case 0 -> Long.MIN_VALUE;
      case 1 -> Long.MAX_VALUE;
      case 2 -> random.nextInt(3) - 1;
      default -> random.nextLong() >> random.nextInt(64);
    };
  }

  private static void decimal(ColumnVector vector, Random random) {
    LogicalType type = vector.type();
    boolean unbounded = type.size() == LogicalType.UNBOUNDED;
    BigInteger digits =
        new BigInteger(random.nextInt(300), random)
            .mod(BigInteger.TEN.pow(unbounded ? 80 : type.size()));
    BigDecimal value =
        new BigDecimal(
            random.nextBoolean() ? digits : digits.negate(),
            unbounded ? random.nextInt(40) : type.scale());
    ValueParser.add(vector, random.nextInt(20) == 0 ? "NaN" : value.toPlainString());
  }

  private static long date(Random random) {
    return Temporals.date(random.nextInt(-4712, 12_000), random.nextInt(13), random.nextInt(32));
  }

  private static long ticks(LogicalType type, long bound, Random random) {
    long ticks = random.nextInt(8) == 0 ? bound - 1 : random.nextLong(bound);
    return ticks - ticks % Temporals.ticksPerDigit(type.scale());
  }

  private static long orInfinite(long value, Random random) {
    return switch (random.nextInt(40)) {
      case 0 -> Temporals.INFINITY;
      case 1 -> Temporals.MINUS_INFINITY;
      default -> value;
    };
  }

  /** Each value as it is held, to compare without going through the code under test. */
  public static String held(ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      return "null " + (vector.isLong() ? vector.getLong(row) : vector.length(row));
    }
    return vector.isLong()
        ? Long.toString(vector.getLong(row))
        : "x"
            + HexFormat.of().formatHex(vector.array(), vector.offset(row), vector.offset(row + 1));
  }

  public static List<String> held(RowBatch batch) {
    List<String> values = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      for (int i = 0; i < batch.width(); i++) {
        values.add(held(batch.column(i), row));
      }
    }
    return values;
  }
}
