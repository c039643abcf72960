package dev.rowferry.agent.shape.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.shape.Tables;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Expression;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class AgreesWithPostgresTest {
  private static final int ROWS = 24;

  private record Sample(String name, String sqlType, LogicalType type, String values) {}

  private static final List<Sample> SAMPLES =
      List.of(
          new Sample("i", "bigint", LogicalType.INT64, "0|1|-1|7|42|-300|99999|NULL"),
          new Sample("j", "bigint", LogicalType.INT64, "2|3|7|-5|1000000007|NULL"),
          new Sample(
              "d",
              "numeric(8,2)",
              LogicalType.decimal(8, 2),
              "0|1.5|-2.5|0.05|999999.99|-7.25|NULL"),
          new Sample(
              "wide",
              "numeric(30,10)",
              LogicalType.decimal(30, 10),
              "1.5|0.1234567895|-12345678901.5|NULL"),
          new Sample(
              "free", "numeric", LogicalType.DECIMAL, "7|-0.001|3.14159265358979323846|NULL"),
          new Sample("f", "float8", LogicalType.FLOAT64, "0|0.1|-2.5|3.5|1e10|NULL"),
          new Sample("s", "text", LogicalType.TEXT, "|a|ab|banana| é a |Éa%b|%|a_|😀a😀|NULL"),
          new Sample("t", "varchar(3)", LogicalType.text(3), "|a|an|é|_|%a| |NULL"),
          new Sample("c", "char(3)", new LogicalType(Kind.CHAR, 3, 0), "a  |abc|   |NULL"),
          new Sample("b", "boolean", LogicalType.BOOLEAN, "true|false|NULL"),
          new Sample(
              "born", "date", LogicalType.DATE, "2024-01-31|2021-01-03|1900-03-01|1999-12-31|NULL"),
          new Sample(
              "seen",
              "timestamp",
              LogicalType.temporal(Kind.TIMESTAMP, 6),
              "2024-01-31 00:00:00|2024-02-29 13:45:10.123456|1969-07-20 20:17:40.5|NULL"));
  private static final Scope SCOPE =
      new Scope(
          SAMPLES.stream().map(sample -> new Column(sample.name(), sample.type())).toList(),
          () -> Tables.SECRET);
  private static final RowBatch BATCH = RowBatch.empty(SAMPLES.stream().map(Sample::type).toList());

  private static TestDatabase postgres;
  private static int compared;

  @BeforeContainer
  static void fill() {
    if (!TestDatabase.available(Engine.POSTGRESQL)) {
      return;
    }
    postgres = TestDatabase.create(Engine.POSTGRESQL);
    postgres.execute(
        SAMPLES.stream()
            .map(
                sample ->
                    sample.name()
                        + " "
                        + sample.sqlType()
                        + (sample.type().isText() ? " COLLATE pg_c_utf8" : ""))
            .collect(Collectors.joining(", ", "CREATE TABLE samples (n int, ", ")")));
    Random random = new Random(1);
    for (int row = 0; row < ROWS; row++) {
      StringJoiner insert =
          new StringJoiner(", ", "INSERT INTO samples VALUES (" + row + ", ", ")");
      for (int i = 0; i < SAMPLES.size(); i++) {
        String[] values = SAMPLES.get(i).values().split("\\|", -1);
        String value = values[random.nextInt(values.length)];
        Values.add(BATCH.column(i), value.equals("NULL") ? null : value);
        insert.add(value.equals("NULL") ? value : "'" + value + "'");
      }
      postgres.execute(insert.toString());
    }
  }

  @AfterContainer
  static void drop() {
    if (postgres != null) {
      postgres.close();
      assertThat(compared).as("expressions with values on both sides").isGreaterThan(1500);
    }
  }

  @Property(
      tries = 2000,
      seed = "12",
      shrinking = ShrinkingMode.OFF,
      edgeCases = net.jqwik.api.EdgeCasesMode.NONE)
  void givesWhatPostgresGives(@ForAll Random random) {
    Assume.that(postgres != null);
    String text = new RandomExpressions(random).next("IDDFTTBBAS".charAt(random.nextInt(10)), 3);
    ColumnVector ours;
    try {
      ours = Formula.value(Expression.of(text), SCOPE, "a test", LogicalType.TEXT).evaluate(BATCH);
    } catch (RowFault | InvalidInput e) {
      assertThat(e.getMessage())
          .as(text)
          .containsPattern("divided by zero|out of range|negative length|part 0");
      // PostgreSQL folds away an operation whose other operand is a constant NULL, faults and all.
      if (!Pattern.compile("NULL|nullif|CASE").matcher(text).find() && e instanceof RowFault) {
        assertThatThrownBy(() -> ask(text), text).hasMessageContaining("ERROR");
      }
      return;
    }
    List<List<String>> theirs;
    try {
      theirs = ask(text);
    } catch (IllegalStateException e) {
      // It may evaluate the parts of AND and OR in any order; we go from the left.
      assertThat(text).as(e.getMessage()).containsPattern(" AND | OR |BETWEEN|CASE|coalesce");
      assertThat(e.getMessage())
          .containsPattern(
              "division by zero|out of range|overflow|negative substring|must not be zero");
      return;
    }
    compared++;
    for (int row = 0; row < ROWS; row++) {
      String expected = theirs.get(row).get(0);
      String actual = ours.isNull(row) ? null : ValueText.of(ours, row);
      if (actual != null) {
        // The type that it declares must hold each value that it gives.
        Casts.cast(Term.constant(LogicalType.TEXT, actual), ours.type());
      }
      if (expected != null && actual != null && Types.family(ours.type()) == Types.Family.NUMBER) {
        assertThat(number(actual, ours.type()))
            .as("%s, row %d", text, row)
            .isEqualByComparingTo(number(expected, ours.type()));
      } else {
        assertThat(actual).as("%s, row %d", text, row).isEqualTo(expected);
      }
    }
  }

  private static BigDecimal number(String text, LogicalType type) {
    return Types.isFloat(type) ? new BigDecimal(Double.parseDouble(text)) : new BigDecimal(text);
  }

  private static List<List<String>> ask(String text) {
    String collated =
        text.replaceAll("(CAST\\('(?:[^']|'')*' AS text\\))", "($1 COLLATE pg_c_utf8)");
    return postgres.rows("SELECT CAST(" + collated + " AS text) FROM samples ORDER BY n");
  }
}
