package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** These need a real SQL Server, with its Agent running. */
class SqlServerLogTest {
  @TempDir Path home;

  /** Waits until the capture job has passed all that is committed. */
  static void awaitCapture(TestDatabase source) throws InterruptedException {
    String now = source.lines("SELECT CONVERT(varchar(23), GETDATE(), 126)").get(0);
    String caughtUp =
        "SELECT count(*) FROM sys.dm_cdc_log_scan_sessions WHERE session_id > 0"
            + " AND tran_count = 0 AND end_time > DATEADD(SECOND, 1, '"
            + now
            + "')";
    for (int tries = 0; source.lines(caughtUp).contains("0"); tries++) {
      assertThat(tries).as("half-seconds waited for the capture job").isLessThan(120);
      Thread.sleep(500);
    }
  }

  private static String settled(Following job, String capture, String... statements)
      throws InterruptedException {
    job.source.execute(statements);
    if (capture.equals("cdc")) {
      awaitCapture(job.source);
    }
    return job.run();
  }

  @ParameterizedTest
  @ValueSource(strings = {"change_tracking", "cdc"})
  void readsOnlyChangedRowsOnceTheScriptHasRun(String capture) throws InterruptedException {
    try (Following job = new Following(Engine.SQLSERVER, home).stampedTable(20)) {
      Babelfish.skipBecause(job.source, "has no change logs");
      job.tables("t: {capture: " + capture + "}");
      assertThatThrownBy(job::run).hasMessageContainingAll("is off", "ddl --source");
      assertThat(settled(job.turnOn(), capture, "UPDATE t SET v = 5 WHERE id = 9"))
          .isEqualTo("20/0");
      assertThat(
              settled(
                  job,
                  capture,
                  "UPDATE t SET v = 1 WHERE id = 1",
                  "UPDATE t SET id = 22 WHERE id = 2",
                  "DELETE FROM t WHERE id = 3"))
          .isEqualTo("2/2");
      assertThat(job.rowsRead()).isEqualTo(2);
      assertThat(job.run()).isEqualTo("0/0");
      assertThat(job.rowsRead()).isZero();
      job.assertSame("SELECT id, v FROM t");
    }
  }

  @Test
  void aTruncatedTrackedTableIsCompared() {
    try (Following job = new Following(Engine.SQLSERVER, home).stampedTable(20)) {
      Babelfish.skipBecause(job.source, "has no change logs");
      job.tables("t: {capture: change_tracking}").turnOn().run();
      assertThat(job.run("UPDATE t SET v = 1", "TRUNCATE TABLE t")).isEqualTo("0/20");
    }
  }

  @Test
  void capturedChangesThatWereCleanedUpAreFoundByComparing() throws InterruptedException {
    try (Following job = new Following(Engine.SQLSERVER, home).stampedTable(20)) {
      Babelfish.skipBecause(job.source, "has no change logs");
      settled(job.tables("t: {capture: cdc}").turnOn(), "cdc", "UPDATE t SET v = 5 WHERE id = 9");
      job.source.execute("UPDATE t SET v = 1 WHERE id = 1", "UPDATE t SET v = 1 WHERE id = 2");
      awaitCapture(job.source);
      assertThat(
              job.run(
                  "DECLARE @lsn binary(10) = sys.fn_cdc_get_max_lsn();"
                      + " EXEC sys.sp_cdc_cleanup_change_table 'dbo_t', @lsn"))
          .isEqualTo("2/0");
      assertThat(job.notices).singleElement().asString().contains("cleaned up");
    }
  }

  @Test
  void aRowVersionNeverPassesAnOpenTransaction() throws SQLException {
    try (Following job = new Following(Engine.SQLSERVER, home)) {
      Babelfish.skipBecause(job.source, "lacks MIN_ACTIVE_ROWVERSION");
      job.tables("t: {watermark: rv, deletes: false}")
          .run(
              "ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON",
              "CREATE TABLE t (id int PRIMARY KEY, rv rowversion)");
      try (Connection open = job.begin("INSERT INTO t (id) VALUES (1)")) {
        assertThat(job.run("INSERT INTO t (id) VALUES (2)")).isEqualTo("1/0");
        open.commit();
      }
      assertThat(job.run()).isEqualTo("1/0");
    }
  }
}
