package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueText;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No such server is at hand: H2, in its Oracle mode, runs what it can of their SQL. */
class VendorScriptsTest {
  private static final TableName TABLE = TableName.of("t");
  private static final List<Column> COLUMNS =
      List.of(
          new Column("code", LogicalType.TEXT).notNull(),
          new Column("n", LogicalType.INT32),
          new Column("total", LogicalType.decimal(65, 30)),
          new Column("note", LogicalType.TEXT),
          new Column("at", LogicalType.temporal(LogicalType.Kind.INSTANT, 3)));

  private static List<Column> declared(Dialect dialect, List<Column> columns, List<String> key) {
    TableSchema table = new TableSchema(TABLE, "other", columns, key, List.of(), List.of());
    return Session.declared(dialect, table);
  }

  private static String script(String engine) {
    Dialect dialect = Dialects.named(engine);
    List<String> key = List.of("code");
    return dialect.statements().createTable(TABLE, declared(dialect, COLUMNS, key), key, List.of());
  }

  @Test
  void writesOraclesTypes() {
    assertThat(script("oracle"))
        .isEqualTo(
            """
            CREATE TABLE "t" (
              "code" VARCHAR2(1000 CHAR) NOT NULL,
              "n" NUMBER(10),
              "total" VARCHAR2(68 CHAR),
              "note" CLOB,
              "at" TIMESTAMP(3) WITH TIME ZONE,
              PRIMARY KEY ("code")
            )\
            """);
  }

  @Test
  void writesTeradatasTypes() {
    assertThat(script("teradata"))
        .isEqualTo(
            """
            CREATE MULTISET TABLE "t" (
              "code" VARCHAR(2000) CHARACTER SET UNICODE CASESPECIFIC NOT NULL,
              "n" INTEGER,
              "total" VARCHAR(136) CHARACTER SET UNICODE CASESPECIFIC,
              "note" CLOB CHARACTER SET UNICODE,
              "at" TIMESTAMP(3) WITH TIME ZONE,
              PRIMARY KEY ("code")
            )\
            """);
  }

  @Test
  void writesSnowflakesTypes() {
    assertThat(script("snowflake"))
        .isEqualTo(
            """
            CREATE TABLE "t" (
              "code" VARCHAR NOT NULL,
              "n" NUMBER(19,0),
              "total" VARCHAR(68),
              "note" VARCHAR,
              "at" TIMESTAMP_TZ(3),
              PRIMARY KEY ("code")
            )\
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"oracle", "teradata", "snowflake"})
  void knowsEveryTypeThatItDeclares(String engine) {
    Dialect dialect = Dialects.named(engine);
    Map<LogicalType, String> values =
        Map.of(
            LogicalType.INT64,
            "9223372036854775807",
            LogicalType.DECIMAL,
            "1.5",
            LogicalType.FLOAT32,
            "0.5",
            LogicalType.text(2),
            "😀😀",
            LogicalType.BINARY,
            "\\x00",
            LogicalType.UUID,
            "00112233-4455-6677-8899-aabbccddeeff",
            LogicalType.DATE,
            "2024-02-29",
            LogicalType.temporal(LogicalType.Kind.TIME, 6),
            "23:59:59.999999",
            LogicalType.temporal(LogicalType.Kind.TIMESTAMP, 6),
            "2024-02-29 01:02:03.000004");
    values.forEach(
        (type, value) -> {
          Column column = declared(dialect, List.of(new Column("c", type)), List.of()).get(0);
          ColumnVector held = Session.rows(List.of(column), value).column(0);

          dialect.types().limits(column).check().check(held, 0);
          assertThat(ValueText.of(held, 0)).as(column.nativeType()).startsWith(value);
        });
  }

  @Test
  void refusesTheEmptyTextThatOracleMakesNull() {
    Dialect oracle = Dialects.named("oracle");
    Column note = declared(oracle, COLUMNS, List.of()).get(3);
    ColumnVector empty = Session.rows(List.of(note), "").column(0);

    assertThatThrownBy(() -> oracle.types().limits(note).check().check(empty, 0))
        .hasMessageContaining("NULL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"oracle", "teradata", "snowflake"})
  void mergesOnH2(String engine) throws SQLException {
    Statements statements = Dialects.named(engine).statements();
    List<Column> columns = declared(Dialects.named("oracle"), COLUMNS, List.of("code"));
    List<Column> key = columns.subList(0, 1);
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:;MODE=Oracle")) {
      Jdbc.execute(h2, script("oracle"));
      Jdbc.execute(h2, Dialects.named("oracle").statements().createStage("stage", columns, key));
      Jdbc.execute(h2, "INSERT INTO \"t\" (\"code\", \"n\") VALUES ('a', 1), ('b', 2)");
      Jdbc.execute(h2, "INSERT INTO stage (\"code\", \"n\") VALUES ('b', 20), ('c', 30)");

      Move move = new Move("\"t\"", "stage", key, columns, columns, List.of(), Move.ALL_ROWS);
      assertThat(statements.upsert(move)).singleElement().asString().startsWith("MERGE INTO");
      Jdbc.execute(h2, statements.upsert(move));

      assertThat(Jdbc.strings(h2, "SELECT \"code\" || \"n\" FROM \"t\" ORDER BY 1"))
          .containsExactly("a1", "b20", "c30");
    }
  }
}
