package dev.rowferry.agent.files;

import static dev.rowferry.agent.files.TestFiles.read;
import static dev.rowferry.agent.files.TestFiles.row;
import static dev.rowferry.agent.files.TestFiles.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final List<Column> ID_AND_TEXT =
      List.of(new Column("id", LogicalType.INT32), new Column("v", LogicalType.TEXT));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,zip\n1,\"Roe, Zoë\",01220\n2,Al,\n",
        "\ufeffid,name,zip\r\n1,\"Roe, Zoë\",01220\r\n2,Al,\r\n",
        "id,name,zip\r1,\"Roe, Zoë\",01220\r2,Al,",
        "\n\nid,name,zip\n\n1,\"Roe, Zoë\",01220\r\n   \n2,Al,\n,,\n,,\n\n",
        "id;name;zip\n1;Roe, Zoë;01220\n2;Al;\n",
        "id\tname\tzip\n1\tRoe, Zoë\t01220\n2\tAl\t\n",
        "\"id\"|\"name\"|\"zip\"\n\"1\"|\"Roe, Zoë\"|\"01220\"\n\"2\"|\"Al\"|\n",
        "sep=:\r\nid:name:zip\r\n1:Roe, Zoë:01220\r\n2:Al:\r\n",
        "id, name, zip\n1, \"Roe, Zoë\", 01220\n2, Al, \n",
        "id ,name ,zip \n1,\"Roe, Zoë\" ,01220\n2,Al,\n",
        ",id,name,,zip,\n,1,\"Roe, Zoë\",,01220,\n,2,Al,,,,,\n"
      })
  void readsFilesAsPeopleSaveThem(String content) {
    TestFiles.Table table = read("p.CSV", content, "key: id");
    assertThat(table.names()).containsExactly("id", "name", "zip");
    assertThat(table.rows()).containsExactly(row("1", "Roe, Zoë", "01220"), row("2", "Al", null));
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        Arguments.of("", "p.csv is empty"),
        Arguments.of(
            "a,b\n1,\"x\ny\"\n2\n", "Line 4 of p.csv has 1 cell, but the header on line 1"),
        Arguments.of("a,b\r\n1,\"x\r\ny\"\r\n2,3,4", "Line 4 of p.csv has 3 cells"),
        Arguments.of("a,b\n1,2\n3,\"x\n4,5\n", "Line 3 of p.csv opens a quote in cell 2"),
        Arguments.of("a,b\n1,\"x\"y\n", "Line 2 of p.csv has text after the closing quote"),
        Arguments.of("Report\n\na,b\n1,2\n", "If a title or notes stand above the header"),
        Arguments.of("Report,\n,\na,b\n1,2\n", "Line 3 of p.csv has a value in cell 2"),
        Arguments.of("a,b,a\n1,2,3\n", "Line 1 of p.csv gives two columns the same name"),
        Arguments.of("a,b\n" + "1,2\n".repeat(99_999) + "1\n", "Line 100001 of p.csv"),
        Arguments.of("a\n\"" + "x".repeat(DataFile.MAX_ROW_BYTES), "more than 32 MB"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("malformed")
  void namesTheLineThatIsWrong(String content, String message) {
    assertThatThrownBy(() -> read("p.csv", content, ""))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
  }

  @Test
  void readsTheEncodingThatTheJobNames() {
    String text = "id\tv\r\n1\ta\r\n2\tZoë\r\n";
    assertThatThrownBy(() -> read("p.csv", text.getBytes(ISO_8859_1), ""))
        .hasMessageContainingAll("Line 3 of p.csv is not UTF-8", "encoding: windows-1252");
    assertThatThrownBy(() -> read("p.csv", text.getBytes(UTF_16), ""))
        .hasMessageContaining("encoding: UTF-16");
    assertThatThrownBy(() -> read("p.csv", text.getBytes(UTF_16LE), ""))
        .hasMessageContaining("encoding: UTF-16");
    assertThat(read("p.csv", text.getBytes(ISO_8859_1), "csv: {encoding: cp1252}").rows())
        .endsWith(row("2", "Zoë"));
    assertThat(
            read("p.csv", ("\ufeff" + text).getBytes(UTF_16LE), "csv: {encoding: UTF-16}").rows())
        .endsWith(row("2", "Zoë"));
    assertThatThrownBy(() -> read("p.csv", text.getBytes(ISO_8859_1), "csv: {encoding: ascii}"))
        .hasMessageContaining("Line 3 of p.csv is not US-ASCII");
  }

  @Test
  void keepsRowsOfNullsInATableWithoutAKey() {
    assertThat(read("p.csv", "a,b\n,\n\n1, x \n", "").rows())
        .containsExactly(row(null, null), row("1", " x "));
  }

  @Test
  void numbersTheColumnsOfAFileWithoutAHeader() {
    TestFiles.Table table = read("p.csv", "a;b,1\nc,2\n", "csv: {header: false}");
    assertThat(table.names()).containsExactly("column_1", "column_2");
    assertThat(table.rows()).containsExactly(row("a;b", "1"), row("c", "2"));
  }

  @Test
  void readsRowsThatStraddleOrOutgrowItsBuffer() {
    List<List<String>> rows =
        IntStream.range(0, 60_000)
            .mapToObj(i -> row("" + i, "\"é\r\n".repeat(i == 30_000 ? 200_000 : i % 5)))
            .toList();
    String options = "csv: {delimiter: §}";
    assertThat(read("p.csv", write("p.csv", ID_AND_TEXT, rows, options), options).rows())
        .isEqualTo(rows);
  }

  @Test
  void guardsWhatASpreadsheetWouldRun() {
    List<List<String>> rows =
        List.of(
            row("-1", "=1+1"),
            row("2", "@SUM(A1)"),
            row("3", "-2+3"),
            row("4", "-3.50"),
            row("5", ""),
            row("6", null));
    assertThat(new String(write("p.csv", ID_AND_TEXT, rows, ""), UTF_8))
        .isEqualTo(
            "id,v\r\n-1,\"'=1+1\"\r\n2,\"'@SUM(A1)\"\r\n3,\"'-2+3\"\r\n4,-3.50\r\n5,\"\"\r\n6,\r\n");
    assertThat(read("p.csv", write("p.csv", ID_AND_TEXT, rows, "csv: {exact: true}"), "").rows())
        .isEqualTo(rows);
  }

  @Test
  void refusesTextThatTheEncodingLacks() {
    String options = "csv: {encoding: windows-1252}";
    assertThat(write("p.csv", ID_AND_TEXT, List.of(row("1", "é")), options))
        .isEqualTo("id,v\r\n1,é\r\n".getBytes(ISO_8859_1));
    assertThatThrownBy(() -> write("p.csv", ID_AND_TEXT, List.of(row("7", "表")), options))
        .hasMessageContainingAll("t.v", "id=7", "windows-1252 lacks");
  }
}
