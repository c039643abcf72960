package dev.rowferry.agent.files;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Utf8;
import dev.rowferry.store.row.ValueParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** How a field of a Parquet file is read. The decoder throws {@link BadValue}. */
record ParquetField(LogicalType type, BiConsumer<ColumnReader, ColumnVector> decoder) {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final LogicalType UNSIGNED_64 = LogicalType.decimal(20, 0);

  /** Empty for a type that has no counterpart. */
  static Optional<ParquetField> of(PrimitiveType field) {
    LogicalTypeAnnotation meaning = field.getLogicalTypeAnnotation();
    PrimitiveTypeName stored = field.getPrimitiveTypeName();
    ToLongFunction<ColumnReader> number =
        stored == PrimitiveTypeName.INT32 ? ColumnReader::getInteger : ColumnReader::getLong;
    if (meaning == null || meaning instanceof UnknownLogicalTypeAnnotation) {
      return Optional.of(plain(stored));
    } else if (meaning instanceof StringLogicalTypeAnnotation
        || meaning instanceof EnumLogicalTypeAnnotation) {
      return Optional.of(new ParquetField(LogicalType.TEXT, ParquetField::text));
    } else if (meaning instanceof JsonLogicalTypeAnnotation) {
      return Optional.of(new ParquetField(LogicalType.JSON, ParquetField::text));
    } else if (meaning instanceof UUIDLogicalTypeAnnotation) {
      return Optional.of(new ParquetField(LogicalType.UUID, ParquetField::uuid));
    } else if (meaning instanceof IntLogicalTypeAnnotation integer) {
      return Optional.of(integer.isSigned() ? plain(stored) : unsigned(stored));
    } else if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return Optional.of(decimal(decimal, stored, number));
    } else if (meaning instanceof DateLogicalTypeAnnotation) {
      return Optional.of(longs(LogicalType.DATE, in -> date(in.getInteger())));
    } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
      return Optional.of(
          longs(
              LogicalType.temporal(Kind.TIME, digits(time.getUnit())),
              in -> timeOfDay(ticks(number.applyAsLong(in), time.getUnit()))));
    } else if (meaning instanceof TimestampLogicalTypeAnnotation time) {
      Kind kind = time.isAdjustedToUTC() ? Kind.INSTANT : Kind.TIMESTAMP;
      return Optional.of(
          longs(
              LogicalType.temporal(kind, digits(time.getUnit())),
              in -> timestamp(0, ticks(in.getLong(), time.getUnit()))));
    }
    return Optional.empty();
  }

  private static ParquetField plain(PrimitiveTypeName stored) {
    return switch (stored) {
      case BOOLEAN -> longs(LogicalType.BOOLEAN, in -> in.getBoolean() ? 1 : 0);
      case INT32 -> longs(LogicalType.INT32, ColumnReader::getInteger);
      case INT64 -> longs(LogicalType.INT64, ColumnReader::getLong);
      case INT96 ->
          longs(LogicalType.temporal(Kind.TIMESTAMP, Temporals.MAX_DIGITS), ParquetField::int96);
      case FLOAT -> new ParquetField(LogicalType.FLOAT32, (in, v) -> v.addDouble(in.getFloat()));
      case DOUBLE -> new ParquetField(LogicalType.FLOAT64, (in, v) -> v.addDouble(in.getDouble()));
      case BINARY, FIXED_LEN_BYTE_ARRAY ->
          new ParquetField(
              LogicalType.BINARY, (in, v) -> v.addBytes(in.getBinary().getBytesUnsafe()));
    };
  }

  private static ParquetField longs(LogicalType type, ToLongFunction<ColumnReader> value) {
    return new ParquetField(type, (in, v) -> v.addLong(value.applyAsLong(in)));
  }

  private static ParquetField unsigned(PrimitiveTypeName stored) {
    return stored == PrimitiveTypeName.INT32
        ? longs(LogicalType.INT64, in -> Integer.toUnsignedLong(in.getInteger()))
        : new ParquetField(
            UNSIGNED_64, (in, v) -> ValueParser.add(v, Long.toUnsignedString(in.getLong())));
  }

  private static ParquetField decimal(
      DecimalLogicalTypeAnnotation decimal,
      PrimitiveTypeName stored,
      ToLongFunction<ColumnReader> number) {
    boolean whole = stored == PrimitiveTypeName.INT32 || stored == PrimitiveTypeName.INT64;
    return new ParquetField(
        LogicalType.decimal(decimal.getPrecision(), decimal.getScale()),
        (in, v) -> {
          BigInteger unscaled =
              whole
                  ? BigInteger.valueOf(number.applyAsLong(in))
                  : new BigInteger(in.getBinary().getBytesUnsafe());
          ValueParser.add(v, new BigDecimal(unscaled, decimal.getScale()).toPlainString());
        });
  }

  private static void text(ColumnReader in, ColumnVector vector) {
    byte[] bytes = in.getBinary().getBytesUnsafe();
    if (!Utf8.isValid(bytes, 0, bytes.length)) {
      throw new BadValue("is not UTF-8 text");
    }
    vector.addBytes(bytes);
  }

  private static void uuid(ColumnReader in, ColumnVector vector) {
    ByteBuffer bytes = ByteBuffer.wrap(in.getBinary().getBytesUnsafe());
    ValueParser.add(vector, new UUID(bytes.getLong(), bytes.getLong()).toString());
  }

  // What Hive and Spark write for a timestamp: the nanoseconds of the day, then the Julian day.
  private static long int96(ColumnReader in) {
    ByteBuffer bytes =
        ByteBuffer.wrap(in.getBinary().getBytesUnsafe()).order(ByteOrder.LITTLE_ENDIAN);
    long ticks = Temporals.ticksOfNanos(bytes.getLong());
    return timestamp(bytes.getInt() - JULIAN_DAY_OF_EPOCH, ticks);
  }

  private static int digits(TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> 3;
      case MICROS -> 6;
      case NANOS -> Temporals.MAX_DIGITS;
    };
  }

  private static long ticks(long value, TimeUnit unit) {
    if (unit == TimeUnit.NANOS) {
      return Temporals.ticksOfNanos(value);
    }
    try {
      return Math.multiplyExact(value, Temporals.ticksPerDigit(digits(unit)));
    } catch (ArithmeticException e) {
      throw new BadValue("is past the year " + Temporals.MAX_TIMESTAMP_YEAR);
    }
  }

  private static long timeOfDay(long ticks) {
    if (ticks < 0 || ticks > Temporals.TICKS_PER_DAY) {
      throw new BadValue("is not a time of day");
    }
    return ticks;
  }

  private static long date(long epochDay) {
    return Temporals.date(LocalDate.ofEpochDay(epochDay));
  }

  private static long timestamp(long epochDay, long ticks) {
    return Temporals.timestamp(
        date(epochDay + Math.floorDiv(ticks, Temporals.TICKS_PER_DAY)),
        Math.floorMod(ticks, Temporals.TICKS_PER_DAY));
  }
}
