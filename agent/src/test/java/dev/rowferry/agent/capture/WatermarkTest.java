package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WatermarkTest {
  private static final String ROWS = "SELECT id, v FROM t";

  @TempDir Path home;

  private Following job(Engine engine, String options) {
    return new Following(engine, home)
        .stampedTable(20)
        .tables("t: {watermark: at, " + options + "}");
  }

  @ParameterizedTest
  @EnumSource
  void findsEveryKindOfChangeAndReadsLittleElse(Engine engine) {
    try (Following job = job(engine, "")) {
      assertThat(job.run()).isEqualTo("20/0");
      assertThat(
              job.run(
                  "UPDATE t SET v = 1, at = '2019-01-01 00:00:00' WHERE id = 1",
                  "DELETE FROM t WHERE id = 2",
                  "UPDATE t SET v = 1 WHERE id = 20",
                  "INSERT INTO t VALUES (21, 0, '2020-01-01 20:00:00'), (22, 0, NULL), (23, 0, '2001-01-01 00:00:00')"))
          .isEqualTo("5/1");
      assertThat(job.rowsRead()).isEqualTo(5);
      assertThat(job.run()).isEqualTo("0/0");
      assertThat(job.run("UPDATE t SET v = 1 WHERE id = 22")).isEqualTo("1/0");
      job.assertSame(ROWS);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "MYSQL|timestamp(6) NULL|'2020-01-01'|'2021-01-01 00:00:00.000001'",
        "MYSQL|bigint unsigned|1|18446744073709551615",
        "POSTGRESQL|timestamptz|'2020-01-01'|'2021-01-01 00:00:00.000001+05'",
        "POSTGRESQL|date|'2020-01-01'|'2021-01-01'",
        "POSTGRESQL|numeric|1.5|2.25",
        "SQLITE|text|'2020-01-01T00:00:00Z'|'2021-01-01T00:00:00Z'",
        "SQLSERVER|datetime|'2020-01-01'|'2021-01-01 00:00:00.003'",
        "SQLSERVER|datetime2(7)|'2020-01-01'|'2021-01-01 00:00:00.1234567'",
        "SQLSERVER|datetimeoffset|'2020-01-01'|'2021-01-01 00:00:00.5 +05:30'"
      })
  void aRowWithExactlyTheSavedValueArrivesOnceInEveryMode(
      Engine engine, String type, String low, String high) {
    try (Following job = new Following(engine, home)) {
      job.source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, at " + type + ")",
          "INSERT INTO t VALUES (1, " + low + "), (2, " + high + ")");
      job.tables(
          "t: {watermark: at}, kept: {query: SELECT * FROM t, key: id, watermark: at, deletes: false},"
              + " bound: {query: SELECT * FROM t WHERE at > @highwatermark, key: id, watermark: at}");
      assertThat(job.run()).isEqualTo("6/0");
      assertThat(job.run("INSERT INTO t VALUES (3, " + high + ")")).isEqualTo("3/0");
      assertThat(job.rowsRead()).isEqualTo(6);
      assertThat(job.run()).isEqualTo("0/0");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void aRowArrivesHoweverLateItsTransactionCommits(Engine engine) throws SQLException {
    try (Following job = job(engine, "")) {
      job.run();
      try (Connection open = job.begin("UPDATE t SET v = 1, at = '2020-02-01' WHERE id = 1")) {
        assertThat(job.run("UPDATE t SET v = 2, at = '2020-03-01' WHERE id = 2")).isEqualTo("1/0");
        open.commit();
      }
      assertThat(job.run()).isEqualTo("1/0");
      job.assertSame(ROWS);
    }
  }

  @Test
  void withoutDeletesOnlyRecentRowsAreReadAndALateCommitWithinTheLookbackArrives()
      throws SQLException {
    try (Following job = job(Engine.POSTGRESQL, "deletes: false")) {
      job.run();
      try (Connection open = job.begin("UPDATE t SET v = 1, at = now() WHERE id = 1")) {
        assertThat(job.run("DELETE FROM t WHERE id = 3", "UPDATE t SET at = now() WHERE id = 2"))
            .isEqualTo("1/0");
        open.commit();
      }
      assertThat(job.run("INSERT INTO t VALUES (21, 0, NULL)")).isEqualTo("2/0");
      assertThat(job.rowsRead()).isEqualTo(3);
      assertThat(job.target.lines(ROWS)).hasSize(21).contains("1|1", "3|0");
    }
  }

  @Test
  void aChangeThatLeavesItsStampIsFoundByTheNextFullComparison() throws InterruptedException {
    try (Following job = job(Engine.SQLITE, "")) {
      job.run();
      assertThat(job.run("UPDATE t SET v = 1 WHERE id = 1")).isEqualTo("0/0");
      Thread.sleep(1000);
      assertThat(job.tables("t: {watermark: at, full_every: 1s}").run()).isEqualTo("1/0");
    }
  }

  @Test
  void rowsThatEnterOrLeaveAWindowUntouchedAreFoundByTheScan() {
    try (Following job =
        job(
            Engine.SQLITE,
            "where: id >= (SELECT low FROM bounds) AND id < (SELECT high FROM bounds)")) {
      assertThat(job.run("CREATE TABLE bounds AS SELECT 5 AS low, 15 AS high")).isEqualTo("10/0");
      assertThat(job.run("UPDATE bounds SET low = 4, high = 13")).isEqualTo("1/2");
      assertThat(job.rowsRead()).isEqualTo(1);
    }
  }

  @Test
  void driftAndChangesReachAWriterThroughAFeed() {
    try (Following job = job(Engine.POSTGRESQL, "")) {
      String connections =
          "\nconnections: {from: '%s', to: '%s', drop: 'file:%s'}"
              .formatted(job.source.url(), job.target.url(), home.resolve("drop"));
      Consumer<String> run =
          yaml ->
              job.ferry
                  .engine()
                  .run(
                      JobParser.parse(yaml + connections, "job.yaml"),
                      RunOptions.DEFAULT,
                      Progress.SILENT);
      String reader =
          "source: {connection: from, tables: {t: {watermark: at}}}\npublish: {drop: drop, feed: f}";
      String writer = "subscribe: {drop: drop, feed: f}\ntargets: to";
      run.accept(reader);
      run.accept(writer);
      for (String change :
          List.of(
              "ALTER TABLE t ADD region text NOT NULL DEFAULT 'x', ALTER v TYPE numeric(20, 2)",
              "UPDATE t SET v = 0.25, at = now() WHERE id = 1",
              "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id, region)",
              "INSERT INTO t VALUES (1, 0.75, now(), 'y')")) {
        job.source.execute(change);
        run.accept(reader);
      }
      run.accept(writer);
      job.assertSame("SELECT id, region FROM t");
      job.assertSame("SELECT v FROM t WHERE id = 1");
    }
  }

  @Test
  void anAddedColumnIsFilledInOldRows() {
    try (Following job = job(Engine.MYSQL, "")) {
      job.run();
      job.run("ALTER TABLE t ADD region varchar(9) NOT NULL DEFAULT 'x'");
      assertThat(job.target.lines("SELECT region, count(*) FROM t GROUP BY 1"))
          .containsExactly("x|20");
    }
  }

  @Test
  void shapedRowsFollowTheirFilterAndAChangedShapingComparesEverything() {
    String shaping = "filter: v = 0, drop: at, rename: {id: k}, set: {w: v + %d}";
    try (Following job = job(Engine.SQLITE, shaping.formatted(1))) {
      assertThat(job.run("UPDATE t SET v = 1 WHERE id = 5")).isEqualTo("19/0");
      assertThat(job.run("UPDATE t SET v = 1 - v, at = '2019-01-01 00:00:00' WHERE id IN (5, 6)"))
          .isEqualTo("1/1");
      assertThat(job.rowsRead()).isEqualTo(3);
      assertThat(job.tables("t: {watermark: at, " + shaping.formatted(2) + "}").run())
          .isEqualTo("19/0");
    }
  }

  @Test
  void aJoinOrAViewIsComparedInFull() {
    try (Following job = job(Engine.POSTGRESQL, "")) {
      String join = "SELECT t.*, n FROM t JOIN u USING (v)";
      job.source.execute("CREATE TABLE u AS SELECT 0 AS v, 0 AS n", "CREATE VIEW w AS " + join);
      job.tables("w: {key: id, watermark: at}, q: {query: '" + join + "', key: id, watermark: at}")
          .run();
      assertThat(job.notices)
          .hasSize(2)
          .allMatch(notice -> notice.startsWith("Every run compares all"));
      assertThat(job.run("UPDATE u SET n = 1")).isEqualTo("40/0");
    }
  }

  @Test
  void aKeyThatTheSourceDoesNotFindAgainIsNotDeleted() {
    try (Following job = new Following(Engine.SQLITE, home).tables("t: {watermark: at}")) {
      job.run(
          "CREATE TABLE t (id boolean PRIMARY KEY, at int)", "INSERT INTO t VALUES ('true', 1)");
      assertThat(job.run("UPDATE t SET at = 2")).isEqualTo("1/0");
    }
  }

  @Test
  void aKeyRenamedOnlyInCaseIsReadOnce() {
    try (Following job = new Following(Engine.MYSQL, home).tables("t: {watermark: at}")) {
      job.run(
          "CREATE TABLE t (id varchar(9) PRIMARY KEY, at int)",
          "INSERT INTO t VALUES ('abc', 1), ('z', 5)");
      assertThat(job.run("UPDATE t SET id = 'ABC' WHERE id = 'abc'")).isEqualTo("1/1");
      job.assertSame("SELECT * FROM t");
    }
  }

  @Test
  void aKeyWithAnInstantInItIsFoundByItsOtherColumns() {
    try (Following job = new Following(Engine.MYSQL, home).tables("t: {watermark: n}")) {
      job.run(
          "CREATE TABLE t (id int, at timestamp, n int, PRIMARY KEY (id, at))",
          "INSERT INTO t VALUES (1, '2020-01-01', 1), (1, '2020-01-02', 2), (2, '2020-01-01', 3), (3, '2020-01-01', 9)");
      assertThat(job.run("UPDATE t SET n = 4 WHERE n = 1", "DELETE FROM t WHERE n = 3"))
          .isEqualTo("1/1");
      assertThat(job.rowsRead()).isEqualTo(3);
    }
  }

  @Test
  void rowsOfTheRepeatedAutumnHourAreFoundByKeyAndByWatermark() {
    try (Following job = new Following(Engine.MYSQL, home)) {
      // New York's change of 3 November 2024, as the server has no zones loaded.
      job.source.execute(
          "INSERT IGNORE INTO mysql.time_zone VALUES (9001, 'N')",
          "INSERT IGNORE INTO mysql.time_zone_name VALUES ('Autumn', 9001)",
          "INSERT IGNORE INTO mysql.time_zone_transition_type VALUES (9001, 0, -14400, 1, 'EDT'), (9001, 1, -18000, 0, 'EST')",
          "INSERT IGNORE INTO mysql.time_zone_transition VALUES (9001, 1710054000, 0), (9001, 1730613600, 1)",
          "SET time_zone = '+00:00'",
          "CREATE TABLE t (id int, at timestamp, n int, PRIMARY KEY (id, at))",
          "INSERT INTO t VALUES (1, '2024-11-03 05:50:00', 1), (9, '2020-01-01', 9)");
      String url =
          job.source.url()
              + (job.source.url().contains("?") ? "&" : "?")
              + "sessionVariables=time_zone=Autumn";
      Job zoned =
          JobParser.parse(
              """
              connections: {from: '%s', to: '%s'}
              source:
                connection: from
                tables:
                  t: {watermark: n}
                  kept: {query: SELECT * FROM t, key: id, watermark: at, deletes: false}
                  bound: {query: SELECT * FROM t WHERE at > @highwatermark, key: id, watermark: at}
              targets: to
              """
                  .formatted(url, job.target.url()),
              "zoned.yaml");
      job.ferry.engine().run(zoned, RunOptions.DEFAULT, Progress.SILENT);
      // At 01:10, twenty minutes after 01:50.
      job.source.execute("INSERT INTO t VALUES (2, '2024-11-03 06:10:00', 2)");
      assertThat(job.ferry.engine().run(zoned, RunOptions.DEFAULT, Progress.SILENT).upserted())
          .isEqualTo(3);
    }
  }

  @Test
  void aStateOfManyChunksIsComparedAndManyChangesAreReadInFull() {
    try (Following job = new Following(Engine.POSTGRESQL, home).tables("t: {watermark: at}")) {
      job.run(
          "CREATE TABLE t (id int PRIMARY KEY, v int, at int)",
          "INSERT INTO t SELECT n, 0, n FROM generate_series(1, 20000) n");
      assertThat(
              job.run(
                  "UPDATE t SET v = 1, at = -at WHERE id % 8 = 1",
                  "DELETE FROM t WHERE id % 1000 = 2"))
          .isEqualTo("2500/20");
      assertThat(job.rowsRead()).isEqualTo(2501);
      assertThat(job.run("UPDATE t SET v = 2, at = 0 WHERE id % 4 = 3")).isEqualTo("5000/0");
      assertThat(job.rowsRead()).isEqualTo(19980);
      job.assertSame(ROWS);
    }
  }

  @Test
  void theSavedValueCanBeSeenAndReset() {
    try (Following job = job(Engine.SQLITE, "deletes: false")) {
      job.run();
      assertThat(job.inspect().watermarks())
          .singleElement()
          .extracting(SavedWatermark::value)
          .isEqualTo("2020-01-01 20:00:00");
      job.inspect().resetWatermarks(table -> true);
      assertThat(job.run("UPDATE t SET v = 1 WHERE id = 1")).isEqualTo("1/0");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "watermark: att|nearest is `at`",
        "where: at > @highwatermark|has no `watermark`",
        "watermark: at, start_at: 2020-01-01|no run parameter",
        "where: at > $LastRunTime, start_at: soon|Write it as 2024-03-10",
        "capture: binlog|is not for"
      })
  void refusesWhatCannotWork(String options, String told) {
    try (Following job = job(Engine.SQLITE, "").tables("t: {" + options + "}")) {
      assertThatThrownBy(job::run).isInstanceOf(InvalidInput.class).hasMessageContaining(told);
    }
  }
}
