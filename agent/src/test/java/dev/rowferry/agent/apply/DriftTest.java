package dev.rowferry.agent.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.connect.Explorer;
import dev.rowferry.agent.dialect.Dialects;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DriftTest {
  @TempDir Path home;

  private Ferry ferry(Engine target, String... source) {
    Ferry ferry = new Ferry(Engine.POSTGRESQL, target, home);
    ferry.source.execute(source);
    return ferry;
  }

  private static List<String> key(Ferry ferry) {
    return Explorer.tables(DatabaseSpec.ofUrl("to", ferry.target.url(), ferry.home)).stream()
        .map(Explorer.Found::table)
        .filter(table -> table.name().name().equals("t"))
        .findFirst()
        .orElseThrow()
        .primaryKey();
  }

  @ParameterizedTest
  @EnumSource
  void followsAddedWidenedAndVanishedColumns(Engine engine) {
    try (Ferry ferry =
        ferry(
            engine,
            "CREATE TABLE t (id int PRIMARY KEY, n smallint, s varchar(2), d numeric(4,2),"
                + " gone int NOT NULL, must int NOT NULL)",
            "INSERT INTO t VALUES (1, 1, 'a', 1.25, 7, 1)")) {
      Babelfish.skipBecause(ferry.target, "lacks ALTER COLUMN ... NULL");
      ferry.sync();
      ferry.source.execute(
          "ALTER TABLE t ALTER n TYPE bigint, ALTER s TYPE varchar(9), ALTER d TYPE numeric(6,3),"
              + " DROP gone, ALTER must DROP NOT NULL, ADD region varchar(5) DEFAULT 'x'",
          "INSERT INTO t VALUES (2, 9000000000, 'long text', 123.456, NULL)");
      ferry.sync();

      assertThat(ferry.target.lines("SELECT id, n, s, gone, must, region FROM t ORDER BY id"))
          .containsExactly("1|1|a|7|1|x", "2|9000000000|long text|NULL|NULL|x");
      assertThat(ferry.target.lines("SELECT d FROM t WHERE id = 2")).containsExactly("123.456");
      assertThat(String.join("\n", ferry.notices))
          .contains("region is new", "gone is gone", "d is widened");
      ferry.notices.clear();
      assertThat(ferry.sync().changed()).isFalse();
      assertThat(ferry.notices).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aWidenedMysqlColumnKeepsItsDefaultCommentCollationAndNumbering(Engine engine) {
    try (Ferry ferry =
        ferry(
            engine,
            "CREATE TABLE t (id int PRIMARY KEY, s varchar(2), big varchar(2), at timestamp(0))",
            "INSERT INTO t VALUES (1, 'a', 'a', '2024-01-01')")) {
      ferry.target.execute(
          """
          CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY COMMENT 'the, (id)',
            s varchar(2) COLLATE latin1_german1_ci NOT NULL DEFAULT 'x' COMMENT 'it''s on',
            big varchar(2) DEFAULT 'y', at datetime DEFAULT now() ON UPDATE now())""");
      ferry.sync();
      ferry.source.execute(
          "ALTER TABLE t ALTER id TYPE bigint, ALTER s TYPE varchar(9), ALTER big TYPE text, ALTER at TYPE timestamp(3)",
          "INSERT INTO t VALUES (9000000000, 'long text', 'long text', '2024-01-01 00:00:00.123')");
      ferry.sync();

      ferry.target.execute("INSERT INTO t () VALUES ()");
      assertThat(
              ferry.target.lines(
                  "SELECT id, s, big, at > '2025-01-01' FROM t WHERE id > 1 ORDER BY id"))
          .containsExactly("9000000000|long text|long text|0", "9000000001|x|y|1");
      assertThat(ferry.target.lines("SHOW CREATE TABLE t").get(0))
          .contains(
              "COMMENT 'the, (id)'", "latin1_german1_ci NOT NULL DEFAULT 'x' COMMENT 'it''s on'")
          .containsIgnoringCase("ON UPDATE CURRENT_TIMESTAMP(3)");
    }
  }

  @Test
  void aWidenedPostgresColumnKeepsItsDefaultCommentCollationAndNumbering() {
    try (Ferry ferry =
        ferry(Engine.POSTGRESQL, "CREATE TABLE t (id int PRIMARY KEY, s varchar(2))")) {
      ferry.target.execute(
          "CREATE TABLE t (id serial PRIMARY KEY, s varchar(2) COLLATE \"POSIX\" DEFAULT 'x')",
          "COMMENT ON COLUMN t.s IS 'kept'");
      ferry.sync();
      ferry.source.execute(
          "ALTER TABLE t ALTER id TYPE bigint, ALTER s TYPE text",
          "INSERT INTO t VALUES (9000000000, 'long')");
      ferry.sync();

      assertThat(
              ferry.target.lines(
                  "INSERT INTO t DEFAULT VALUES RETURNING id, s, col_description('t'::regclass, 2), COLLATION FOR (s)"))
          .containsExactly("9000000001|x|kept|\"POSIX\"");
    }
  }

  @Test
  void aWidenedSqliteTableKeepsAllElse() {
    try (Ferry ferry =
        ferry(
            Engine.SQLITE,
            "CREATE TABLE t (id int PRIMARY KEY, d numeric(4,2))",
            "INSERT INTO t VALUES (1, 1.5), (50, 2)")) {
      ferry.target.execute(
          "CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, d DECIMAL(4, 2) DEFAULT 3 /* kept */)",
          "CREATE INDEX by_d ON t (d)",
          "CREATE VIEW v AS SELECT * FROM t");
      ferry.sync();
      ferry.source.execute("DELETE FROM t WHERE id = 50");
      ferry.sync();
      ferry.source.execute("ALTER TABLE t ALTER d TYPE numeric(8,3)", "UPDATE t SET d = 12345.678");
      ferry.sync();

      ferry.target.execute("INSERT INTO t DEFAULT VALUES");
      assertThat(ferry.target.lines("SELECT * FROM v ORDER BY id"))
          .containsExactly("1|12345.678", "51|3");
      assertThat(
              ferry.target.lines("SELECT sql FROM sqlite_master WHERE tbl_name = 't'").toString())
          .contains("/* kept */", "by_d");
    }
  }

  @Test
  void followsNewLabelsOfAnEnumAndLongerText() {
    try (Ferry ferry = new Ferry(Engine.MYSQL, Engine.MYSQL, home)) {
      ferry.source.execute("CREATE TABLE t (id int PRIMARY KEY, e enum('a'), s tinytext)");
      ferry.sync();
      ferry.source.execute(
          "ALTER TABLE t MODIFY e enum('a', 'b'), MODIFY s mediumtext",
          "INSERT INTO t VALUES (1, 'b', REPEAT('x', 70000))");
      ferry.sync();
      assertThat(ferry.target.lines("SELECT e, LENGTH(s) FROM t")).containsExactly("b|70000");
    }
  }

  @Test
  void neverNarrowsAndLeavesAColumnThatItsOwnerMadeNarrow() {
    try (Ferry ferry = ferry(Engine.POSTGRESQL, "CREATE TABLE t (id bigint PRIMARY KEY, s text)")) {
      ferry.target.execute("CREATE TABLE t (id bigint PRIMARY KEY, s varchar(2))");
      ferry.sync();
      ferry.source.execute("ALTER TABLE t ALTER id TYPE int", "INSERT INTO t VALUES (1, 'ab')");
      ferry.sync();
      assertThat(ferry.target.lines("SELECT pg_typeof(id) FROM t")).containsExactly("bigint");

      ferry.source.execute("UPDATE t SET s = 'abc'");
      assertThatThrownBy(ferry::sync).hasMessageContainingAll("t.s", "id=1");
    }
  }

  @ParameterizedTest
  @EnumSource
  void followsAChangedKey(Engine engine) {
    try (Ferry ferry =
        ferry(
            engine,
            "CREATE TABLE t (id int PRIMARY KEY, part int NOT NULL)",
            "INSERT INTO t VALUES (1, 1), (2, 1)")) {
      Babelfish.skipBecause(ferry.target, "lacks ALTER COLUMN ... NULL");
      ferry.sync();
      ferry.source.execute(
          "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id, part)",
          "INSERT INTO t VALUES (1, 2)");
      ferry.sync();
      assertThat(key(ferry)).containsExactly("id", "part");
      assertThat(ferry.target.lines("SELECT * FROM t ORDER BY 1, 2"))
          .containsExactly("1|1", "1|2", "2|1");

      // No row of the target has a value for this one.
      ferry.source.execute(
          "ALTER TABLE t ADD code int",
          "UPDATE t SET code = id * 10 + part",
          "ALTER TABLE t DROP id, ADD PRIMARY KEY (code)");
      ferry.sync();
      ferry.source.execute("DELETE FROM t WHERE code = 12");
      ferry.sync();
      assertThat(key(ferry)).containsExactly("code");
      assertThat(ferry.target.lines("SELECT code, part FROM t ORDER BY 1"))
          .containsExactly("11|1", "21|1");
    }
  }

  @Test
  void finishesAChangeOfKeyThatFailedHalfWay() {
    try (Ferry ferry =
        ferry(
            Engine.MYSQL,
            "CREATE TABLE t (id int PRIMARY KEY, f float8)",
            "INSERT INTO t VALUES (1, 1)")) {
      ferry.sync();
      ferry.source.execute(
          "ALTER TABLE t DROP id, ADD code serial PRIMARY KEY", "UPDATE t SET f = 'NaN'");
      assertThatThrownBy(ferry::sync).hasMessageContaining("t.f");
      assertThat(ferry.target.lines("SELECT id, f = 1 FROM t")).containsExactly("1|1");

      ferry.source.execute("UPDATE t SET f = 2");
      ferry.sync();
      assertThat(key(ferry)).containsExactly("code");
      assertThat(ferry.target.lines("SELECT code, f = 2 FROM t")).containsExactly("1|1");
    }
  }

  @Test
  void aVanishedTableStaysIsReportedOnceAndIsMadeRightIfItReturns() {
    String b = "CREATE TABLE b (id int PRIMARY KEY)";
    try (Ferry ferry =
        ferry(
            Engine.SQLITE, "CREATE TABLE a (id int PRIMARY KEY)", b, "INSERT INTO b VALUES (1)")) {
      ferry.sync();
      ferry.source.execute("DROP TABLE b", "CREATE TABLE c AS SELECT 3 AS id");
      ferry.sync();
      ferry.sync();
      assertThat(ferry.notices)
          .singleElement()
          .asString()
          .contains("b in `to` no longer has a source");
      assertThat(ferry.target.lines("SELECT * FROM b, c")).containsExactly("1|3");

      ferry.source.execute(b, "INSERT INTO b VALUES (2)");
      ferry.sync();
      assertThat(ferry.target.lines("SELECT * FROM b")).containsExactly("2");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ALTER TABLE t ADD x int|x is new",
        "ALTER TABLE t ALTER n TYPE bigint|n is widened",
        "ALTER TABLE t DROP n|n is gone",
        "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id, n)|key is now (id, n)",
        "DROP TABLE u|u in `to` no longer has a source"
      })
  void stopsAtAnyDriftUntilItIsAccepted(String change, String told) {
    try (Ferry ferry =
        ferry(
            Engine.POSTGRESQL,
            "CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 0)",
            "CREATE TABLE u (id int PRIMARY KEY)")) {
      ferry.sync("drift: stop");
      ferry.source.execute(change, "INSERT INTO t (id) VALUES (1)");
      for (int run = 0; run < 2; run++) {
        assertThatThrownBy(() -> ferry.sync("drift: stop"))
            .hasMessageContainingAll("drift: stop", told);
      }
      assertThat(ferry.target.lines("SELECT * FROM t")).isEmpty();

      ferry.sync("drift: stop", Flag.ACCEPT_COLUMNS);
      ferry.source.execute("INSERT INTO t (id) VALUES (2)");
      ferry.sync("drift: stop");
      assertThat(ferry.target.lines("SELECT id FROM t ORDER BY 1")).containsExactly("1", "2");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int|int unsigned|integer(33)",
        "bigint|bigint unsigned|decimal(20,0)",
        "decimal(10,2)|decimal(9,4)|decimal(12,4)",
        "bigint|decimal(5,0)|integer(64)",
        "int|decimal(5,2)|decimal(12,2)",
        "char(3)|varchar(2)|text(3)",
        "varchar(9)|char(3)|text(9)",
        "text|json|text",
        "int|varchar(5)|text(13)",
        "varchar(5)|int|text(13)",
        "float|double|float64",
        "bigint|double|integer(64)",
        "date|datetime(3)|timestamp(3)",
        "datetime(6)|datetime|timestamp(6)",
        "binary(4)|varbinary(2)|binary(4)",
        "blob|text|binary"
      })
  void widensToATypeThatHoldsBoth(String old, String next, String both) {
    TypeMappings types = Dialects.named("mysql").types();
    assertThat(Widening.of(types.logical(old), types.logical(next))).hasToString(both);
  }
}
