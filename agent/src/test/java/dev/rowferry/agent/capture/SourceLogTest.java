package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SourceLogTest {
  private static final String ROWS = "SELECT id, v FROM t";
  private static final String SLOT =
      " FROM pg_replication_slots WHERE database = current_database()";

  @TempDir Path home;

  private Following job(Engine engine, String options) {
    String capture = engine == Engine.POSTGRESQL ? "logical" : "binlog";
    return new Following(engine, home)
        .stampedTable(20)
        .tables("'*': {capture: " + capture + ", " + options + "}");
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void readsOnlyChangedRowsAndMendsATruncationByComparing(Engine engine) {
    try (Following job = job(engine, "where: v < 9").turnOn()) {
      assertThat(job.run()).isEqualTo("20/0");
      assertThat(
              job.run(
                  "UPDATE t SET v = 1 WHERE id = 1",
                  "UPDATE t SET v = 9 WHERE id = 2",
                  "UPDATE t SET id = 33 WHERE id = 3",
                  "DELETE FROM t WHERE id = 4"))
          .isEqualTo("2/3");
      assertThat(job.rowsRead()).isEqualTo(2);
      assertThat(job.run()).isEqualTo("0/0");
      assertThat(job.rowsRead()).isZero();

      job.run("ALTER TABLE t ADD region varchar(9) DEFAULT 'x'");
      job.assertSame("SELECT id, region FROM t WHERE v < 9");
      assertThat(job.run("TRUNCATE t", "INSERT INTO t VALUES (5, 0, '2020-01-01 05:00:00', 'x')"))
          .isEqualTo("0/17");
      assertThat(job.notices)
          .singleElement()
          .asString()
          .contains("Comparing all of t", "truncated");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aPurgedLogIsMendedByComparingAndAnIdleTableOutlivesIt(Engine engine)
      throws InterruptedException {
    try (Following job = job(engine, "")) {
      job.run();
      job.run("FLUSH BINARY LOGS");
      purge(job.source);
      assertThat(job.run()).isEqualTo("0/0");
      assertThat(job.rowsRead()).isZero();

      job.source.execute("UPDATE t SET v = 1 WHERE id = 1", "FLUSH BINARY LOGS");
      purge(job.source);
      assertThat(job.run()).isEqualTo("1/0");
      assertThat(job.notices).singleElement().asString().contains("no longer in the binary log");
    }
  }

  // A server keeps a file until its engine has flushed what is in it.
  private static void purge(TestDatabase server) throws InterruptedException {
    for (int tries = 0; tries < 200; tries++) {
      List<List<String>> logs = server.rows("SHOW BINARY LOGS");
      if (logs.size() == 1) {
        return;
      }
      server.execute("PURGE BINARY LOGS TO '" + logs.get(logs.size() - 1).get(0) + "'");
      Thread.sleep(50);
    }
    throw new AssertionError("the server does not purge its log");
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void cascadesWhichTheBinlogHidesReachTheTarget(Engine engine) {
    try (Following job = new Following(engine, home).tables("c: {capture: binlog}")) {
      job.run(
          "CREATE TABLE a (id int PRIMARY KEY, v int)",
          "CREATE TABLE b (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES a (id) ON DELETE CASCADE ON UPDATE CASCADE)",
          "CREATE TABLE c (id int PRIMARY KEY, b int, FOREIGN KEY (b) REFERENCES b (id) ON DELETE CASCADE ON UPDATE CASCADE)",
          "INSERT INTO a VALUES (1, 0), (2, 0)",
          "INSERT INTO b VALUES (1), (2)",
          "INSERT INTO c VALUES (10, 1), (11, 1), (20, 2)");
      job.run();
      job.run("UPDATE a SET v = 1");
      assertThat(job.rowsRead()).isZero();
      assertThat(job.run("DELETE FROM a WHERE id = 1")).isEqualTo("0/2");
      assertThat(job.run("UPDATE a SET id = 3")).isEqualTo("1/0");
      job.assertSame("SELECT * FROM c");
    }
  }

  @Test
  void aTimeWindowAViewAndAKeylessTableAreComparedInFull() {
    try (Following job = job(Engine.MYSQL, "")) {
      job.source.execute("CREATE VIEW w AS SELECT * FROM t", "CREATE TABLE k AS SELECT 1 AS n");
      job.tables(
              "t: {capture: binlog, where: at < now()}, w: {capture: binlog, key: id}, k: {capture: binlog}")
          .run();
      assertThat(job.notices).hasSize(3);
      assertThat(job.run("UPDATE t SET v = 1 WHERE id = 1", "UPDATE k SET n = 2")).isEqualTo("3/0");
      assertThat(job.rowsRead()).isEqualTo(41);
    }
  }

  @Test
  void aSlotMovesOnWhileItsTablesAreIdleButOnlyAfterAGoodRun() {
    try (Following job = job(Engine.POSTGRESQL, "check: v < 9").turnOn()) {
      job.run(RunOptions.of(RunOptions.Flag.DRY_RUN));
      assertThat(job.source.lines("SELECT 1" + SLOT)).isEmpty();
      job.run();
      assertThat(job.notices).singleElement().asString().contains("pg_drop_replication_slot");

      job.source.execute("CREATE TABLE pg_temp.noise AS SELECT 1");
      String written = job.source.lines("SELECT pg_current_wal_flush_lsn()").get(0);
      job.run();
      assertThat(job.source.lines("SELECT (confirmed_flush_lsn >= '" + written + "')::int" + SLOT))
          .containsExactly("1");

      assertThatThrownBy(() -> job.run("UPDATE t SET v = id + 7 WHERE id < 3"))
          .hasMessageContaining("check");
      assertThat(job.run("UPDATE t SET v = 0 WHERE id = 2")).isEqualTo("1/0");
      assertThat(job.rowsRead()).isEqualTo(2);
    }
  }

  @Test
  void aTableThatLeftThePublicationForAWhileIsCompared() {
    try (Following job = job(Engine.POSTGRESQL, "").turnOn()) {
      job.run();
      String publication = job.source.lines("SELECT pubname FROM pg_publication").get(0);
      job.source.execute("DROP PUBLICATION " + publication, "UPDATE t SET v = 1 WHERE id = 1");
      assertThat(job.turnOn().run()).isEqualTo("1/0");
      job.run();
      assertThat(job.run("UPDATE t SET v = 1 WHERE id = 2")).isEqualTo("1/0");
      assertThat(job.rowsRead()).isEqualTo(1);
    }
  }

  @Test
  void namesAMissingPublicationAndTheScriptMakesAnotherKeyKnown() {
    try (Following job = job(Engine.POSTGRESQL, "key: at")) {
      assertThatThrownBy(job::run).hasMessageContainingAll("no publication", "ddl --source");
      assertThat(job.rowsRead()).isZero();
      job.turnOn().run();
      assertThat(job.run("UPDATE t SET at = '2021-01-01' WHERE id = 1")).isEqualTo("1/1");
      assertThat(job.rowsRead()).isEqualTo(1);
      job.assertSame(ROWS);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aUserWhoMayOnlyReadIsToldWhatIsMissingAndThenNeedsOnlyTheScript(Engine engine) {
    try (Following job = job(engine, "")) {
      String user = job.source.name();
      boolean roles = engine == Engine.POSTGRESQL;
      job.source.execute(
          "CREATE USER " + user + (roles ? " PASSWORD 'reader'" : " IDENTIFIED BY 'reader'"),
          "GRANT SELECT ON t TO " + user);
      try {
        Job limited =
            JobParser.parse(
                """
                connections: {from: '%s', to: '%s'}
                source: {connection: from, tables: {t: {capture: %s}}}
                targets: to
                """
                    .formatted(
                        job.source.server().withAccount(user, "reader").url(user),
                        job.target.url(),
                        roles ? "logical" : "binlog"),
                "limited.yaml");
        Supplier<RunReport> run =
            () -> job.ferry.engine().run(limited, RunOptions.DEFAULT, Progress.SILENT);
        List<String> script = job.ferry.engine().inspect(limited).sourceScript();
        assertThatThrownBy(run::get).hasMessageContainingAll("REPLICATION", "ddl --source");
        job.source.execute(
            script.stream().filter(sql -> !sql.startsWith("--")).toArray(String[]::new));
        assertThat(run.get().changed()).isTrue();
        job.source.execute("DELETE FROM t WHERE id = 1");
        assertThat(run.get().deleted()).isEqualTo(1);
      } finally {
        job.source.execute("REVOKE SELECT ON t FROM " + user, "DROP USER " + user);
      }
    }
  }
}
