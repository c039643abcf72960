package dev.rowferry.agent.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.testing.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"SQLITE", "POSTGRESQL", "MYSQL"})
class RejectsTest {
  private static final String LENIENT = "max_rejects: 5";

  @Parameter Engine engine;
  @TempDir Path home;
  private Ferry ferry;

  @BeforeEach
  void start() {
    ferry = new Ferry(Engine.SQLITE, engine, home);
    ferry.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v varchar(9), n int, p int)",
        "INSERT INTO t VALUES (1, 'a', 1, 1), (2, 'b', 1, 1), (3, 'c', 1, 1)");
    ferry.target.execute(
        "CREATE TABLE parent (id int PRIMARY KEY)",
        "INSERT INTO parent VALUES (1)",
        "CREATE TABLE t (id int PRIMARY KEY, v varchar(3) UNIQUE, n int CHECK (n > 0), p int,"
            + (engine == Engine.SQLITE ? " CHECK (length(v) <= 3)," : "")
            + " FOREIGN KEY (p) REFERENCES parent (id))");
    ferry.sync(LENIENT);
  }

  @AfterEach
  void stop() {
    if (ferry != null) {
      ferry.close();
    }
  }

  @Test
  void setsAsideEachKindOfBadRowAndWritesTheRest() throws IOException {
    ferry.source.execute(
        "UPDATE t SET v = CASE id WHEN 1 THEN 'b' ELSE 'a' END WHERE id < 3",
        "INSERT INTO t VALUES (4, 'tôô lông', 1, 1), (5, 'e', -1, 1), (6, 'c', 1, 1),"
            + " (7, 'g', 1, 99), (8, 'h', 1, NULL)");
    RunReport report = ferry.sync(LENIENT);
    assertThat(rows()).containsExactly("1|b", "2|a", "3|c", "8|h");
    assertThat(report.rejectedRows()).isEqualTo(4);
    assertThat(file(report))
        .satisfiesExactlyInAnyOrder(
            line -> assertThat(line).contains("id=4", "\"id\":\"4\",\"v\":\"tôô lông\""),
            line -> assertThat(line).contains("the server refuses a row", "id=5"),
            line -> assertThat(line).contains("unique index", "id=6"),
            line -> assertThat(line).contains("names no row of parent", "id=7"));
  }

  @Test
  void aMirrorTriesAgainOnEachRunUntilNothingIsOwed() throws IOException {
    ferry.source.execute(
        "INSERT INTO t VALUES (4, 'é', 1, 2), (5, 'e', -1, 1), (6, 'too long', 1, 1)");
    assertThat(ferry.sync(LENIENT).rejectedRows()).isEqualTo(3);
    assertThat(ferry.sync(LENIENT).rejectedRows()).isEqualTo(3);

    ferry.target.execute("INSERT INTO parent VALUES (2)");
    RunReport report = ferry.sync(LENIENT);
    assertThat(file(report)).hasSize(2);
    assertThat(rows()).endsWith("4|é");

    ferry.source.execute("DELETE FROM t WHERE id = 5", "UPDATE t SET v = 'f' WHERE id = 6");
    assertThat(ferry.sync(LENIENT).rejectedRows()).isZero();
    assertThat(rows()).endsWith("4|é", "6|f");
    assertThat(report.rejected().get(0).file()).doesNotExist();
    assertThat(ferry.sync(LENIENT).changed()).isFalse();
  }

  @Test
  void aRowWhoseNewVersionIsRejectedStaysAsItWas() throws IOException {
    String checked = LENIENT + ", check: n < 100";
    ferry.source.execute(
        "UPDATE t SET v = 'too long' WHERE id = 1",
        "UPDATE t SET v = 'B', n = 100 WHERE id = 2",
        "DELETE FROM t WHERE id = 3");
    assertThat(file(ferry.sync(checked, Flag.RESYNC)))
        .anyMatch(line -> line.contains("fails the check") && line.contains("\"n\":\"100\""));
    assertThat(rows()).containsExactly("1|a", "2|b");
    assertThat(ferry.sync(checked).rejectedRows()).isEqualTo(2);

    ferry.source.execute("UPDATE t SET v = 'A' WHERE id = 1");
    assertThat(ferry.sync(checked).rejectedRows()).isEqualTo(1);
    assertThat(ferry.sync(checked).rejectedRows()).isEqualTo(1);
    ferry.source.execute("UPDATE t SET n = 99 WHERE id = 2");
    assertThat(ferry.sync(checked).rejectedRows()).isZero();
    assertThat(rows()).containsExactly("1|A", "2|B");
  }

  @Test
  void tooManyRejectsApplyNothingAndNoneIsForgotten() {
    ferry.source.execute("INSERT INTO t VALUES (4, 'd', 1, 2)");
    ferry.sync("max_rejects: 1");
    ferry.source.execute("INSERT INTO t VALUES (5, 'e', 1, 2), (6, 'f', 1, 1)");
    assertThatThrownBy(() -> ferry.sync("max_rejects: 1"))
        .hasMessageContainingAll("than the 1 that `max_rejects` allows", "names no row of parent");
    assertThat(rows()).hasSize(3);

    ferry.target.execute("INSERT INTO parent VALUES (2)");
    ferry.sync();
    assertThat(rows()).hasSize(6);
  }

  @Test
  void aWriterOfAFeedKeepsWhatItOwesThoughItsStateIsLost() throws IOException {
    Files.writeString(
        home.resolve("connections.yaml"), "connections: {drop: {url: 'file:drop', write: true}}");
    String writer = "subscribe: {drop: drop, feed: f}\ntargets: {connection: to, " + LENIENT + "}";
    ferry.source.execute("INSERT INTO t VALUES (4, 'd', 1, 2)");
    ferry.run("source: from\npublish: {drop: drop, feed: f}");
    assertThat(ferry.run(writer, Flag.ADOPT).rejectedRows()).isEqualTo(1);
    Files.move(home.resolve("jobs"), home.resolve("lost"));
    ferry.target.execute("INSERT INTO parent VALUES (2)");
    assertThat(ferry.run(writer).changed()).isTrue();
    assertThat(rows()).endsWith("4|d");
  }

  @Test
  void findsAFewBadRowsAmongMany() {
    ferry.source.execute(
        "INSERT INTO t WITH RECURSIVE s(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM s WHERE i < 4095)"
            + " SELECT i, printf('%03x', i), i % 2000, 1 FROM s");
    assertThat(ferry.sync(LENIENT).rejectedRows()).isEqualTo(2);
    assertThat(ferry.target.lines("SELECT count(*) FROM t")).containsExactly("4087");
  }

  private static List<String> file(RunReport report) throws IOException {
    return Files.readAllLines(report.rejected().get(0).file());
  }

  private List<String> rows() {
    return ferry.target.lines("SELECT id, v FROM t ORDER BY id");
  }
}
