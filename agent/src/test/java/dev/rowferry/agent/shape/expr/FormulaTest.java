package dev.rowferry.agent.shape.expr;

import static dev.rowferry.agent.shape.Tables.evaluate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.shape.Tables;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Expression;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.RowBatch;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaTest {
  private static final LogicalType MONEY = LogicalType.decimal(12, 2);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          x = 'CA' ADN x = 'NY'  | 'ADN' is not expected at character 10
          x = 'CA                | a quote is not closed
          x =                    | ends too early
          x = CA                 | there is no column CA
          x = 1                  | cannot mix text with integer(32)
          x + 1                  | + takes a number, not text
          x AND true             | AND takes a condition
          substrng(x, 1)         | The nearest is `substring`
          upper(x, x)            | upper takes 1 argument, not 2
          upper(DISTINCT x)      | outside the SQL
          upper(x) OVER ()       | outside the SQL
          x[1]                   | outside the SQL
          x IN (SELECT 1)        | outside the SQL
          x LIKE BINARY 'a'      | Cannot use
          x ~* 'a'               | outside the SQL
          E'a'                   | outside the SQL
          x; DROP TABLE t        | ';' is not expected
          date(x) > now()        | source table's where
          current_date           | source table's where
          date(x) > '2024-13-01' | the value '2024-13-01' is not a date
          CAST(x AS money)       | there is no type money
          CAST(x AS decimal(2,5)) | there is no type
          to_date(x, 'DD.MM.YY') | has no field that begins 'YY'
          mask_email(length(x))  | mask_email does not take integer(32)
          """)
  void refusesAWrongExpressionBeforeAnyRow(String expression, String message) {
    assertThatThrownBy(() -> evaluate(expression, LogicalType.TEXT))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesWhatIsTooDeepOrTooLongAndTakesLongLists() {
    assertThatThrownBy(() -> evaluate("(".repeat(5000) + "x" + ")".repeat(5000), MONEY))
        .hasMessageContaining("nested more than 32");
    assertThatThrownBy(() -> evaluate("x" + " + 1".repeat(5000), MONEY))
        .hasMessageContaining("more than 200");
    assertThatThrownBy(() -> evaluate("NOT ".repeat(20_000) + "x", LogicalType.BOOLEAN))
        .isInstanceOf(InvalidInput.class);
    assertThat(evaluate("abs(".repeat(32) + "x" + ")".repeat(32), MONEY, "-1"))
        .containsExactly("1.00");
    List<String> even = IntStream.range(0, 2000).mapToObj(n -> "" + 2 * n).toList();
    assertThat(evaluate("x IN (" + String.join(",", even) + ")", MONEY, "3998", "7"))
        .containsExactly("true", "false");
    assertThat(evaluate("x = " + String.join(" OR x = ", even), MONEY, "3998", "7"))
        .containsExactly("true", "false");
  }

  @Test
  void anEarlierPartGuardsALaterOne() {
    assertThat(evaluate("CASE WHEN x <> 0 THEN 10 / x END", LogicalType.INT32, "0", "5"))
        .containsExactly("NULL", "2");
    assertThat(evaluate("x <> 0 AND 10 / x = 2", LogicalType.INT32, "0", "5"))
        .containsExactly("false", "true");
    assertThat(evaluate("coalesce(nullif(x, 5), 10 / x)", LogicalType.INT32, "0", "5"))
        .containsExactly("0", "2");
    assertThatThrownBy(
            () ->
                evaluate("CASE WHEN x < 3 THEN 10 / x END", LogicalType.INT32, "9", "1", "8", "0"))
        .isInstanceOfSatisfying(RowFault.class, fault -> assertThat(fault.row()).isEqualTo(3));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "number",
        "text",
        "date",
        "time",
        "timestamp",
        "year",
        "value",
        "key",
        "order",
        "user",
        "size",
        "position",
        "group",
        "int",
        "größe"
      })
  void aColumnMayBeNamedLikeAKeyword(String name) {
    Scope scope = new Scope(List.of(new Column(name, LogicalType.INT32)), () -> Tables.SECRET);
    String text =
        "N > 1 AND CAST(N AS text) = '2' AND abs(N) - N = 0 AND N IN (2) AND N IS NOT NULL"
            .replaceAll("\\bN\\b", name);
    RowBatch rows = Tables.batch(List.of(LogicalType.INT32), "2");
    assertThat(Formula.condition(Expression.of(text), scope, "a test").evaluate(rows).getLong(0))
        .isOne();
  }

  @Test
  void decimalsStayExact() {
    assertThat(
            evaluate(
                "x + 0.1", LogicalType.decimal(65, 30), "12345678901234567890123456789012345.2"))
        .containsExactly("12345678901234567890123456789012345.3" + "0".repeat(29));
    assertThat(evaluate("x / 3", MONEY, "2")).containsExactly("0.6666666666666667");
    assertThatThrownBy(() -> evaluate("x + 1", LogicalType.INT64, "" + Long.MAX_VALUE))
        .hasMessageContaining("out of range");
  }

  @Test
  void castsTextExactlyOrFails() {
    assertThat(evaluate("CAST(x AS decimal(6,2))", LogicalType.TEXT, " 01220.5 ", "NULL"))
        .containsExactly("1220.50", "NULL");
    assertThat(evaluate("x::timestamptz", LogicalType.TEXT, "2024-03-10T02:30:00+05:30"))
        .containsExactly("2024-03-09 21:00:00+00:00");
    assertThat(evaluate("to_date(x, 'MM/DD/YYYY')", LogicalType.TEXT, "3/7/2024"))
        .containsExactly("2024-03-07");
    assertThat(
            evaluate(
                "to_timestamp(x, 'YYYYMMDD HH12:MI AM')", LogicalType.TEXT, "20240307 01:05 pm"))
        .containsExactly("2024-03-07 13:05:00");
    assertThatThrownBy(() -> evaluate("CAST(x AS decimal(6,2))", LogicalType.TEXT, "1.005"))
        .hasMessageContaining("more digits");
    assertThatThrownBy(() -> evaluate("CAST(x AS varchar(2))", LogicalType.TEXT, "abc"))
        .hasMessageContaining("longer than 2");
    assertThatThrownBy(() -> evaluate("to_date(x, 'DD.MM.YYYY')", LogicalType.TEXT, "30.02.2024"))
        .hasMessageContaining("not a date");
  }

  @Test
  void takesMomentsWithOffsetsInUtc() {
    LogicalType type = LogicalType.temporal(Kind.OFFSET_TIMESTAMP, 7);
    assertThat(
            evaluate(
                "concat_ws(' ', date(x), hour(x), x = '2024-03-09 21:00Z')",
                type,
                "2024-03-10 02:30:00+05:30"))
        .containsExactly("2024-03-09 21 true");
    assertThatThrownBy(
            () -> evaluate("CAST(x AS timestamp(0))", type, "2024-03-10 02:30:00.5+00:00"))
        .hasMessageContaining("more precise");
  }

  @Test
  void hashesAsOtherToolsDo() {
    assertThat(evaluate("sha256(x)", LogicalType.TEXT, "abc"))
        .containsExactly("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assertThat(evaluate("sha1(x)", LogicalType.TEXT, "abc"))
        .containsExactly("a9993e364706816aba3e25717850c26c9cd0d89d");
  }

  @Test
  void readsTheDigitsOfAZeroDate() {
    assertThat(evaluate("year(x) + month(x)", LogicalType.DATE, "2022-11-00"))
        .containsExactly("2033");
    assertThatThrownBy(() -> evaluate("x + 1", LogicalType.DATE, "0000-00-00"))
        .hasMessageContaining("not a day on the calendar");
  }
}
