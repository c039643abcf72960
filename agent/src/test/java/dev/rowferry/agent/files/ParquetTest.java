package dev.rowferry.agent.files;

import static dev.rowferry.agent.files.TestFiles.read;
import static dev.rowferry.agent.files.TestFiles.row;
import static dev.rowferry.agent.files.TestFiles.write;
import static dev.rowferry.store.row.LogicalType.temporal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest {
  static Stream<Arguments> types() {
    String nines = "9".repeat(28) + "." + "9".repeat(10);
    return Stream.of(
        kept(LogicalType.BOOLEAN, "true", "false"),
        kept(LogicalType.INT32, "-2147483648", "2147483647"),
        kept(LogicalType.INT64, "-9223372036854775808", "9223372036854775807"),
        kept(LogicalType.decimal(18, 2), "-9999999999999999.99", "0.10"),
        kept(LogicalType.decimal(38, 10), "-" + nines, nines, "-0.0000000001"),
        kept(LogicalType.FLOAT32, "1.234567", "NaN", "-0.0"),
        kept(LogicalType.FLOAT64, "4.9E-324", "-Infinity"),
        kept(LogicalType.TEXT, "", "a\0😀"),
        kept(LogicalType.JSON, "{\"a\": 1.0}"),
        kept(LogicalType.UUID, "f0e1d2c3-0000-4000-8000-0123456789ab"),
        kept(LogicalType.BINARY, "\\x", "\\x00ff"),
        kept(LogicalType.DATE, "0001-01-01", "1582-10-14", "9999-12-31"),
        kept(temporal(Kind.TIMESTAMP, 6), "0001-01-01 00:00:00.000001", "2024-03-10 02:30:00"),
        kept(temporal(Kind.TIMESTAMP, 7), "1969-12-31 23:59:59.9999999"),
        kept(temporal(Kind.INSTANT, 6), "9999-12-31 23:59:59.999999+00:00"),
        kept(temporal(Kind.TIME, 6), "00:00:00", "23:59:59.999999"),
        asText(LogicalType.decimal(65, 30), "1." + "0".repeat(29) + "1"),
        asText(LogicalType.DECIMAL, "1.10", "NaN"),
        asText(temporal(Kind.DURATION, 0), "-838:59:59"),
        asText(temporal(Kind.OFFSET_TIMESTAMP, 1), "2024-03-10 02:30:00.5+05:30"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("types")
  void readsBackWhatItWrote(LogicalType type, LogicalType readAs, List<String> values) {
    List<List<String>> rows =
        Stream.concat(values.stream(), Stream.of((String) null)).map(v -> row(v)).toList();
    TestFiles.Table table = read("p.parquet", writeOne(type, rows, ""), "");
    assertThat(table.columns()).containsExactly(new Column("v", readAs));
    assertThat(table.rows()).isEqualTo(rows);
  }

  @Test
  void losesNothingUnlessTheJobAllowsIt() {
    List<List<String>> zero = List.of(row("2022-11-00"));
    assertThatThrownBy(() -> writeOne(LogicalType.DATE, zero, ""))
        .hasMessageContainingAll("t.v", "not a day on the calendar", "v=2022-11-00");
    assertThat(
            read("p.parquet", writeOne(LogicalType.DATE, zero, "allow_loss: zero_dates"), "")
                .rows())
        .containsExactly(row((String) null));

    LogicalType fine = temporal(Kind.TIMESTAMP, 7);
    List<List<String>> last = List.of(row("9999-12-31 23:59:59.9999999"));
    assertThatThrownBy(() -> writeOne(fine, last, "")).hasMessageContaining("1677 to 2262");
    assertThat(read("p.parquet", writeOne(fine, last, "allow_loss: time_precision"), "").rows())
        .containsExactly(row("9999-12-31 23:59:59.999999"));
  }

  @Test
  void spansPagesAndMayHaveNoRows() {
    List<List<String>> rows = IntStream.range(0, 70_000).mapToObj(i -> row("row " + i)).toList();
    assertThat(read("p.parquet", writeOne(LogicalType.TEXT, rows, ""), "").rows()).isEqualTo(rows);
    assertThat(read("p.parquet", writeOne(LogicalType.TEXT, List.of(), ""), "").rows()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "gzip", "zstd"})
  void readsWhatDuckDbWrote(String codec) throws IOException {
    TestFiles.Table table = read("p.parquet", sample(codec), "");
    assertThat(table.rows())
        .containsExactly(
            row("1", "18446744073709551615", "-12.50", "01220", "2024-03-10 02:30:00.123", "true"),
            row("2", null, null, null, null, null));
  }

  @Test
  void refusesNestedColumnsAndDamagedFiles() throws IOException {
    byte[] nested = sample("nested");
    assertThatThrownBy(() -> read("p.parquet", nested, ""))
        .hasMessageContaining("column tags of p.parquet, which is nested");

    byte[] whole = writeOne(LogicalType.TEXT, List.of(row("some text that is stored")), "");
    byte[] flipped = whole.clone();
    flipped[40] ^= 1;
    for (byte[] damaged : List.of(Arrays.copyOf(whole, whole.length - 9), flipped, new byte[0])) {
      assertThatThrownBy(() -> read("p.parquet", damaged, ""))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("p.parquet is not a whole Parquet file");
    }
  }

  private static byte[] sample(String name) throws IOException {
    try (InputStream in = ParquetTest.class.getResourceAsStream(name + ".parquet")) {
      return in.readAllBytes();
    }
  }

  private static byte[] writeOne(LogicalType type, List<List<String>> rows, String options) {
    return write("p.parquet", List.of(new Column("v", type)), rows, options);
  }

  private static Arguments kept(LogicalType type, String... values) {
    return Arguments.of(type, type, List.of(values));
  }

  private static Arguments asText(LogicalType type, String... values) {
    return Arguments.of(type, LogicalType.TEXT, List.of(values));
  }
}
