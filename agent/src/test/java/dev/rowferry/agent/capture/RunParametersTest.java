package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RunParametersTest {
  @TempDir Path home;

  @ParameterizedTest
  @EnumSource
  void aQueryOnTheLastRunTimeNeverDeletes(Engine engine) {
    try (Following job = new Following(engine, home).stampedTable(200)) {
      job.tables(
          "t: {query: \"SELECT * FROM t WHERE at > $LastRunTime AND '$LastRunDate' <> '' -- @highwatermark\"}");
      assertThat(job.run()).isEqualTo("200/0");
      assertThat(job.run("UPDATE t SET v = 1, at = CURRENT_TIMESTAMP WHERE id <= 40"))
          .isEqualTo("40/0");
      assertThat(job.rowsRead()).isEqualTo(40);
      assertThat(job.run("DELETE FROM t")).isEqualTo("0/0");
      assertThat(job.target.lines("SELECT count(*), sum(v) FROM t")).containsExactly("200|40");
    }
  }

  @ParameterizedTest
  @EnumSource
  void parametersBeginAtTheStartThatTheJobGives(Engine engine) {
    try (Following job = new Following(engine, home).stampedTable(30)) {
      job.tables("t: {where: at >= $LastRunDate, start_at: 2020-01-02}");
      assertThat(job.inspect().preview(100).get(0).rows().size()).isEqualTo(7);
      assertThat(job.run()).isEqualTo("7/0");
      assertThat(job.run("UPDATE t SET at = CURRENT_TIMESTAMP WHERE id = 1")).isEqualTo("1/0");
      assertThat(job.rowsRead()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MYSQL|CREATE PROCEDURE since(w datetime) SELECT * FROM t WHERE at > w|CALL since(@highwatermark)",
        "MARIADB|CREATE PROCEDURE since(w datetime) SELECT * FROM t WHERE at > w|CALL since(@highwatermark)",
        "POSTGRESQL|CREATE FUNCTION since(w timestamp) RETURNS SETOF t LANGUAGE sql AS $$ SELECT * FROM t WHERE at > w $$|SELECT * FROM since(@highwatermark)",
        "SQLSERVER|CREATE PROCEDURE since @highwatermark datetime2 AS SELECT * FROM t WHERE at > @highwatermark|EXEC since @highwatermark = @highwatermark"
      })
  void aProcedureIsGivenTheHighWatermark(Engine engine, String create, String call) {
    try (Following job = new Following(engine, home).stampedTable(10)) {
      job.tables("recent: {query: '" + call + "', key: id, watermark: at}");
      assertThat(job.run(create)).isEqualTo("10/0");
      assertThat(job.run("UPDATE t SET v = 1, at = '2020-02-01' WHERE id = 1")).isEqualTo("1/0");
      assertThat(job.rowsRead()).isEqualTo(2);
      assertThat(job.run()).isEqualTo("0/0");
      assertThat(job.rowsRead()).isEqualTo(1);
    }
  }

  @Test
  void aMysqlProcedureMayGiveTimestamps() {
    try (Following job =
        new Following(Engine.MYSQL, home).tables("t: {query: CALL p($LastRunTime), key: id}")) {
      job.run(
          "CREATE TABLE t (id int PRIMARY KEY, at timestamp(3))",
          "INSERT INTO t VALUES (1, '2020-01-01 10:00:00.125')",
          "CREATE PROCEDURE p(w timestamp(3)) SELECT * FROM t WHERE at > w");
      assertThat(job.target.lines("SELECT * FROM t")).containsExactly("1|2020-01-01 10:00:00.125");
    }
  }

  @Test
  void onlyAGoodRunAdvancesThem() {
    try (Following job = new Following(Engine.SQLITE, home).stampedTable(3)) {
      job.tables("t: {where: id > @highwatermark, watermark: id, lookback: 0s, check: v = 0}")
          .run();
      assertThatThrownBy(() -> job.run("INSERT INTO t VALUES (4, 1, NULL), (5, 0, NULL)"))
          .hasMessageContaining("check");
      job.source.execute("UPDATE t SET v = 0");
      assertThat(job.run(RunOptions.of(RunOptions.Flag.DRY_RUN))).isEqualTo("2/0");
      assertThat(job.run()).isEqualTo("2/0");
      assertThat(job.rowsRead()).isEqualTo(2);
    }
  }

  @Test
  void aNumberThatWasTakenBeforeAHigherOneButCommittedAfterItArrives() {
    try (Following job = new Following(Engine.SQLITE, home).stampedTable(3)) {
      job.tables("t: {where: id > @highwatermark, watermark: id}").run();
      job.run("INSERT INTO t VALUES (9, 0, NULL)");
      assertThat(job.run("INSERT INTO t VALUES (5, 0, NULL)")).isEqualTo("1/0");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2024-06-01T01:45-04:00, 2024-06-01T01:50-04:00, 2024-06-01T02:00-04:00, 2024-06-01 01:40:00",
    "2024-11-03T01:45-04:00, 2024-11-03T01:50-04:00, 2024-11-03T01:20-05:00, 2024-11-03 00:40:00",
    "2024-03-10T01:59-05:00, 2024-03-10T03:05-04:00, 2024-03-10T03:30-04:00, 2024-03-10 01:55:00"
  })
  void looksBackFarEnoughWhenTheClocksChange(
      OffsetDateTime earlier, OffsetDateTime last, OffsetDateTime now, String bound) {
    SourceTable options = SourceTable.named("t");
    RunHistory history =
        RunHistory.first(new RunHistory.Run(earlier, null))
            .then(new RunHistory.Run(last, "a, b"), options.lookback());
    assertThat(RunHistory.parse(history.text())).isEqualTo(history);
    Sql.Value value =
        new ReadFrom(options, Increments.STANDARD, history, now)
            .value(
                new QueryTemplate.Use(QueryTemplate.Parameter.LAST_RUN_TIME, null),
                null,
                List.of());
    assertThat(ValueText.of(value.vector(), 0)).startsWith(bound);
  }
}
