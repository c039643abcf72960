package dev.rowferry.agent.files;

import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.jsonType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timeType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.uuidType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.Types.optional;

import dev.rowferry.proto.job.Loss;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Types.PrimitiveBuilder;

/** How a column is written to Parquet. What Parquet has no exact type for is written as text. */
record ParquetColumn(PrimitiveType field, Encoder encoder, boolean nullsZeroDates) {
  /** The most that Spark, DuckDB and Trino read as a decimal. */
  private static final int MAX_DECIMAL_DIGITS = 38;

  private static final int WIDE_BYTES = 16;

  interface Encoder {
    void add(ColumnVector values, int row, RecordConsumer out);
  }

  private record Mapping(PrimitiveBuilder<PrimitiveType> field, Encoder encoder) {}

  static ParquetColumn of(Column column, Set<Loss> allowed) {
    LogicalType type = column.type();
    boolean nanos = type.scale() == Temporals.MAX_DIGITS && !allowed.contains(Loss.TIME_PRECISION);
    Mapping mapping = mapping(type, nanos ? TimeUnit.NANOS : TimeUnit.MICROS);
    return new ParquetColumn(
        mapping.field().named(column.name()),
        mapping.encoder(),
        allowed.contains(Loss.ZERO_DATES)
            && Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT).contains(type.kind()));
  }

  boolean isNull(ColumnVector values, int row) {
    if (values.isNull(row) || !nullsZeroDates) {
      return values.isNull(row);
    }
    long value = values.getLong(row);
    long date = values.type().kind() == Kind.DATE ? value : Temporals.dateOf(value);
    return !Temporals.isInfinite(date) && !Temporals.isOnCalendar(date);
  }

  String remedy() {
    return "Cast the column to text with `set`, or for a date see `allow_loss`";
  }

  private static Mapping mapping(LogicalType type, TimeUnit unit) {
    return switch (type.kind()) {
      case BOOLEAN ->
          new Mapping(optional(BOOLEAN), (v, row, out) -> out.addBoolean(v.getLong(row) != 0));
      case INTEGER ->
          type.size() <= Integer.SIZE
              ? new Mapping(optional(INT32), (v, row, out) -> out.addInteger((int) v.getLong(row)))
              : new Mapping(optional(INT64), (v, row, out) -> out.addLong(v.getLong(row)));
      case DECIMAL -> decimal(type);
      case FLOAT32 ->
          new Mapping(optional(FLOAT), (v, row, out) -> out.addFloat((float) v.getDouble(row)));
      case FLOAT64 ->
          new Mapping(optional(DOUBLE), (v, row, out) -> out.addDouble(v.getDouble(row)));
      case TEXT, CHAR -> new Mapping(optional(BINARY).as(stringType()), ParquetColumn::bytes);
      case JSON -> new Mapping(optional(BINARY).as(jsonType()), ParquetColumn::bytes);
      case BINARY, FIXED_BINARY -> new Mapping(optional(BINARY), ParquetColumn::bytes);
      case UUID ->
          new Mapping(
              optional(FIXED_LEN_BYTE_ARRAY).length(WIDE_BYTES).as(uuidType()),
              (v, row, out) ->
                  out.addBinary(
                      Binary.fromConstantByteArray(
                          HexFormat.of().parseHex(Values.string(v, row).replace("-", "")))));
      case DATE ->
          new Mapping(
              optional(INT32).as(dateType()),
              (v, row, out) -> out.addInteger(epochDay(v.getLong(row))));
      case TIMESTAMP, INSTANT ->
          new Mapping(
              optional(INT64).as(timestampType(type.kind() == Kind.INSTANT, unit)),
              (v, row, out) -> out.addLong(sinceEpoch(v.getLong(row), unit)));
      case TIME ->
          new Mapping(
              optional(INT64).as(timeType(false, unit)),
              (v, row, out) -> out.addLong(inUnits(v.getLong(row), unit)));
      case OFFSET_TIMESTAMP, DURATION -> text();
    };
  }

  private static Mapping text() {
    return new Mapping(
        optional(BINARY).as(stringType()),
        (v, row, out) -> out.addBinary(Binary.fromString(ValueText.of(v, row))));
  }

  // "Reused" makes the library copy what it keeps, so that it does not hold on to whole batches.
  private static void bytes(ColumnVector values, int row, RecordConsumer out) {
    out.addBinary(
        Binary.fromReusedByteArray(values.array(), values.offset(row), values.length(row)));
  }

  private static Mapping decimal(LogicalType type) {
    if (type.size() == LogicalType.UNBOUNDED || type.size() > MAX_DECIMAL_DIGITS) {
      return text();
    }
    if (type.isLong()) {
      return new Mapping(
          optional(INT64).as(decimalType(type.scale(), type.size())),
          (v, row, out) -> out.addLong(Values.decimal(v, row).unscaledValue().longValue()));
    }
    return new Mapping(
        optional(FIXED_LEN_BYTE_ARRAY)
            .length(WIDE_BYTES)
            .as(decimalType(type.scale(), type.size())),
        (v, row, out) -> out.addBinary(wide(Values.decimal(v, row).unscaledValue())));
  }

  private static Binary wide(BigInteger value) {
    byte[] digits = value.toByteArray();
    byte[] wide = new byte[WIDE_BYTES];
    Arrays.fill(wide, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, wide, WIDE_BYTES - digits.length, digits.length);
    return Binary.fromConstantByteArray(wide);
  }

  private static int epochDay(long date) {
    long day = Temporals.toLocalDate(date).toEpochDay();
    if (day != (int) day) {
      throw new BadValue("is past the years that Parquet holds");
    }
    return (int) day;
  }

  private static long sinceEpoch(long timestamp, TimeUnit unit) {
    long days = epochDay(Temporals.dateOf(timestamp));
    return inUnits(days * Temporals.TICKS_PER_DAY + Temporals.ticksOf(timestamp), unit);
  }

  private static long inUnits(long ticks, TimeUnit unit) {
    if (unit == TimeUnit.MICROS) {
      return Math.floorDiv(ticks, Temporals.TICKS_PER_MICRO);
    }
    if (Math.abs(ticks) > Long.MAX_VALUE / Temporals.NANOS_PER_TICK) {
      throw new BadValue("is outside 1677 to 2262, the years in which Parquet holds nanoseconds");
    }
    return ticks * Temporals.NANOS_PER_TICK;
  }
}
