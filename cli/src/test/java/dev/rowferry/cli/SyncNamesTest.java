package dev.rowferry.cli;

import static dev.rowferry.cli.DirectJob.changes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyncNamesTest {
  private static final List<String> NAMES =
      List.of(
          "Order Items",
          "select",
          "a.b",
          "it's",
          "say \"hi\"",
          "back`tick",
          "[x] y",
          "MixedCase",
          "注文 Ж",
          "why? 100%s \\ {fn}",
          "x; DROP TABLE kept; --");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "MYSQL, POSTGRESQL",
    "POSTGRESQL, MARIADB",
    "MARIADB, SQLITE",
    "SQLITE, MYSQL",
    "SQLSERVER, SQLSERVER"
  })
  void oddNamesOfTablesAndColumnsStayNames(Engine from, Engine to) {
    try (DirectJob job = new DirectJob(folder, from, to)) {
      Babelfish.skipBecause(job.source, "refuses a bracket in a name");
      job.target.execute("CREATE TABLE kept (id INT)");
      for (String name : NAMES) {
        String table = from.quote(name);
        String value = from.quote("v " + name);
        job.source.execute(
            "CREATE TABLE %s (%s INT PRIMARY KEY, %s INT)".formatted(table, table, value),
            "CREATE INDEX %s ON %s (%s)".formatted(from.quote("i " + name), table, value),
            "INSERT INTO %s VALUES (1, 10), (2, 20)".formatted(table));
      }
      job.sync().succeeds();

      for (String name : NAMES) {
        String table = from.quote(name);
        job.source.execute(
            "DELETE FROM %s WHERE %s = 1".formatted(table, table),
            "UPDATE %s SET %s = 21".formatted(table, from.quote("v " + name)));
      }
      assertThat(changes(job.sync()))
          .containsExactlyInAnyOrderElementsOf(NAMES.stream().map(n -> n + " +1 -1").toList());
      for (String name : NAMES) {
        String table = to.quote(name);
        assertThat(
                job.target.lines(
                    "SELECT %s, %s FROM %s".formatted(table, to.quote("v " + name), table)))
            .as(name)
            .containsExactly("2|21");
      }
      assertThat(job.target.lines("SELECT count(*) FROM kept")).containsExactly("0");
    }
  }
}
