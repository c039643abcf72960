package dev.rowferry.store.log;

import static dev.rowferry.store.row.RandomValues.TYPES;
import static dev.rowferry.store.row.RandomValues.held;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.RandomValues;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Utf8;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BatchCodecTest {
  private static RowBatch roundTrip(RowBatch batch) {
    WireIn in = new WireIn(BatchEncoder.encode(batch));
    RowBatch decoded = BatchDecoder.decode(in, batch.types());
    assertThat(in.atEnd()).isTrue();
    return decoded;
  }

  @Property(seed = "1", tries = 150)
  void everyTypeComesBackExactly(@ForAll long seed) {
    Random random = new Random(seed);
    RowBatch batch = RandomValues.batch(TYPES, 1 + random.nextInt(100), random);

    assertThat(held(roundTrip(batch))).isEqualTo(held(batch));
  }

  @Property(seed = "2", tries = 1000)
  void risingAndEvenlySpacedNumbersComeBackThoughTheirStepsOverflow(@ForAll long seed) {
    Random random = new Random(seed);
    long unit = random.nextBoolean() ? 1L << random.nextInt(64) : random.nextInt(1_000_000);
    long offset = random.nextLong();
    int shift = random.nextInt(64);
    LongStream values =
        random.longs(random.nextInt(1, 12)).map(value -> offset + (value >> shift) * unit);
    ColumnVector vector = new ColumnVector(LogicalType.INT64);
    (random.nextBoolean() ? values.sorted() : values).forEach(vector::addLong);
    RowBatch batch = new RowBatch(vector);

    assertThat(held(roundTrip(batch))).isEqualTo(held(batch));
  }

  @Property(seed = "3", tries = 3000)
  void utf8IsJudgedAsJavaJudgesIt(@ForAll long seed) {
    Random random = new Random(seed);
    int[] edges = {
      0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xf0, 0xf4, 0xf5
    };
    byte[] text = "a".repeat(random.nextInt(4, 24)).getBytes(UTF_8);
    int start = random.nextInt(text.length);
    for (int at = start, end = Math.min(text.length, at + random.nextInt(5)); at < end; at++) {
      text[at] = (byte) edges[at == start ? random.nextInt(6, 14) : random.nextInt(8)];
    }

    assertThat(Utf8.isValid(text, 0, text.length))
        .isEqualTo(Arrays.equals(new String(text, UTF_8).getBytes(UTF_8), text));
  }

  @Example
  void refusesNumbersOutsideTheirType() {
    assertRefused(LogicalType.BOOLEAN, 2);
    assertRefused(LogicalType.integer(8), 128);
    assertRefused(LogicalType.integer(8), -129);
    assertRefused(LogicalType.decimal(4, 2), -10_000);
    assertRefused(LogicalType.FLOAT32, Double.doubleToLongBits(0.1));
    assertRefused(LogicalType.DATE, Long.MAX_VALUE - 1);
    assertRefused(LogicalType.temporal(Kind.INSTANT, 7), Long.MIN_VALUE + 1);
    assertRefused(LogicalType.temporal(Kind.TIMESTAMP, 6), 1);
    assertRefused(LogicalType.temporal(Kind.TIME, 7), Temporals.TICKS_PER_DAY + 1);
    assertRefused(LogicalType.temporal(Kind.TIME, 7), -1);
    assertRefused(LogicalType.temporal(Kind.DURATION, 0), 5);
  }

  @Example
  void refusesBytesThatAreNotOfTheirTypesForm() {
    assertRefused(LogicalType.TEXT, "caf\u00e9");
    assertRefused(LogicalType.JSON, "\u00c3", "\u00a9");
    assertRefused(LogicalType.UUID, "0000000G-0000-0000-0000-000000000000");
    assertRefused(LogicalType.UUID, "");
    assertRefused(new LogicalType(Kind.FIXED_BINARY, 3, 0), "ab");
    for (String text : List.of("", "-", "1.", ".5", "1e5", "1\t2", "1.2.3", "--1", "nan")) {
      assertRefused(LogicalType.DECIMAL, text);
    }
    for (String text : List.of("1.0", "1.000", "Infinity", "1234567890123456789.00")) {
      assertRefused(LogicalType.decimal(20, 2), text);
    }
    for (String text :
        List.of("2024-02-30 00:00:00+00:00", "2024-01-01", "2024-01-01 00:00:00.1234+01:00")) {
      assertRefused(LogicalType.temporal(Kind.OFFSET_TIMESTAMP, 3), text);
    }
  }

  @Example
  void refusesSizesPastTheLimitsBeforeTakingMemory() {
    byte[] manyRows = new WireOut().u32(Integer.MAX_VALUE).toArray();
    byte[] wide = new WireOut().u32(Limits.BATCH_ROWS).toArray();
    byte[] longValues =
        new WireOut().u32(1000).flag(false).flag(false).i64(1 << 20).i64(1).flag(false).toArray();

    assertThatThrownBy(() -> BatchDecoder.decode(new WireIn(manyRows), TYPES))
        .hasMessageContaining("limit of 65536 rows");
    assertThatThrownBy(
            () ->
                BatchDecoder.decode(new WireIn(wide), Collections.nCopies(4000, LogicalType.INT64)))
        .hasMessageContaining("exceeds the limit");
    assertThatThrownBy(() -> BatchDecoder.decode(new WireIn(longValues), List.of(LogicalType.TEXT)))
        .hasMessageContaining("exceeds the limit");
  }

  private static void assertRefused(LogicalType type, long value) {
    ColumnVector vector = new ColumnVector(type);
    vector.addLong(value);
    assertRefused(vector);
  }

  private static void assertRefused(LogicalType type, String... latin1) {
    ColumnVector vector = new ColumnVector(type);
    Arrays.stream(latin1).forEach(value -> vector.addBytes(value.getBytes(ISO_8859_1)));
    assertRefused(vector);
  }

  private static void assertRefused(ColumnVector vector) {
    ByteBuffer encoded = BatchEncoder.encode(new RowBatch(vector));
    assertThatThrownBy(() -> BatchDecoder.decode(new WireIn(encoded), List.of(vector.type())))
        .isInstanceOf(Malformed.class)
        .hasMessageContaining("is not " + vector.type());
  }
}
