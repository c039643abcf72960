package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Any column of SQLite's can hold any value. */
class SqliteValuesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INTEGER      | 1            | 'n/a'                       | is not a number
          INTEGER      | 1            | 1.5                         | is not a whole number
          BOOLEAN      | 1            | 2                           | neither true nor false
          DECIMAL(9,2) | 1            | 0.1 + 0.2                   | more digits after the point
          DATETIME     | '2024-01-01' | 1704067200                  | is stored as a number
          DATETIME     | '2024-01-01' | '2024-01-01 10:00:00+02:00' | has an offset
          TEXT         | 'a'          | x'00'                       | is stored as binary
          TEXT         | 'a'          | CAST(x'ff' AS TEXT)         | is not valid UTF-8
          BLOB         | x'00'        | 'a'                         | is stored as text
          ""           | 'a'          | 1                           | is stored as a number
          """)
  void namesAValueThatIsNotOfItsColumnsType(String type, String good, String bad, String words)
      throws SQLException {
    try (Session source = new Session(Engine.SQLITE);
        Session target = new Session(Engine.SQLITE);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      source.server.execute(
          "CREATE TABLE t (id INTEGER PRIMARY KEY, c " + type + ")",
          "INSERT INTO t VALUES (1, %s), (77, %s)".formatted(good, bad));

      assertThatThrownBy(() -> jobs.run("t")).hasMessageContainingAll("t.c", "77", words);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 1", "CREATE TABLE t (id PRIMARY KEY, n, mixed, word, bytes)"})
  void keepsTheValuesOfColumnsWithoutAType(String targetSetup) throws SQLException {
    try (Session source = new Session(Engine.SQLITE);
        Session target = new Session(Engine.SQLITE);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      target.server.execute(targetSetup);
      source.server.execute(
          "CREATE TABLE t (id PRIMARY KEY, n, mixed, word, bytes)",
          "INSERT INTO t VALUES (1, 0.5, 1, '007', x'00'), (2, 2.0, 1.5, '1', NULL)");
      jobs.run("t");
      source.server.execute("UPDATE t SET n = 3.0 WHERE id = 2");
      jobs.run("t");

      String stored = "SELECT quote(id), quote(n), quote(mixed), quote(word), quote(bytes) FROM t";
      assertThat(target.server.lines(stored)).isEqualTo(source.server.lines(stored));
    }
  }
}
