package dev.rowferry.agent.files;

import static dev.rowferry.agent.files.TestFiles.read;
import static dev.rowferry.agent.files.TestFiles.row;
import static dev.rowferry.agent.files.TestFiles.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class JsonLinesTest {
  @Test
  void typesEachColumnByAllOfItsValues() {
    TestFiles.Table table =
        read(
            "p.jsonl",
            """
            \ufeff{"id":1,"n":1,"ok":true,"mixed":1.50,"doc":"a","none":null}\r

            {"n":0.10000000000000000001,"id":2,"mixed":"01220","doc":{"a":[1.0e2]},"late":"x"}""",
            "");
    assertThat(table.names()).containsExactly("id", "n", "ok", "mixed", "doc", "none", "late");
    assertThat(table.types())
        .containsExactly("integer(64)", "decimal", "boolean", "text", "json", "text", "text");
    assertThat(table.rows())
        .containsExactly(
            row("1", "1", "true", "1.50", "\"a\"", null, null),
            row("2", "0.10000000000000000001", null, "01220", "{\"a\":[1.0e2]}", null, "x"));
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        Arguments.of("\n", "p.jsonl is empty"),
        Arguments.of("{\"a\":1}\n{\"a\":\n{\"a\":3}\n", "Line 2 of p.jsonl is not valid JSON"),
        Arguments.of("{\"a\":1}\n\n// note\n", "Line 3 of p.jsonl is not valid JSON"),
        Arguments.of("{\"a\":NaN}", "is not valid JSON (Non-standard token 'NaN')."),
        Arguments.of("[{\"a\":1}]", "Line 1 of p.jsonl starts a JSON array"),
        Arguments.of("{\"a\":1}\n{\"a\":1,\"a\":2}", "Line 2 of p.jsonl gives the key `a` twice"),
        Arguments.of("{\"a\":\"\\ud800\"}", "half of a surrogate pair"),
        Arguments.of("{\"a\":1e999999999}", "more than 131072 digits"),
        Arguments.of("{\"a\":" + "[".repeat(600), "500 levels"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("malformed")
  void namesTheLineThatIsWrong(String content, String message) {
    assertThatThrownBy(() -> read("p.jsonl", content, ""))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
  }

  @Test
  void writesNumbersExactlyAndDocumentsOnOneLine() {
    List<Column> columns =
        List.of(
            new Column("id", LogicalType.decimal(20, 0)),
            new Column("f", LogicalType.FLOAT64),
            new Column("doc", LogicalType.JSON));
    byte[] file =
        write(
            "p.jsonl",
            columns,
            List.of(
                row("18446744073709551615", "NaN", "{\n \"a\": 1.10\n}"), row("2", "0.1", null)),
            "");
    assertThat(new String(file, UTF_8))
        .isEqualTo(
            """
            {"id":18446744073709551615,"f":"NaN","doc":{"a":1.10}}
            {"id":2,"f":0.1,"doc":null}
            """);
    assertThatThrownBy(() -> write("p.jsonl", columns, List.of(row("3", "1", "1},{")), ""))
        .hasMessageContainingAll("t.doc", "id=3", "is not JSON");
  }
}
