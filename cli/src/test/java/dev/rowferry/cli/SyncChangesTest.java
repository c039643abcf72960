package dev.rowferry.cli;

import static dev.rowferry.cli.DirectJob.changes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.FlakyLink;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a second run finds to have changed. */
class SyncChangesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aRowThatLeavesAndReturnsUnchangedIsDeletedAndInserted(Engine engine) {
    try (DirectJob job = new DirectJob(folder, engine)) {
      job.source.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))",
          "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
      assertThat(changes(job.sync())).containsExactly("t +2 -0");

      job.source.execute("DELETE FROM t WHERE id = 1");
      assertThat(changes(job.sync())).containsExactly("t +0 -1");
      assertThat(job.target.lines("SELECT * FROM t")).containsExactly("2|b");

      job.source.execute("INSERT INTO t VALUES (1, 'a')");
      assertThat(changes(job.sync())).containsExactly("t +1 -0");
      assertThat(job.target.lines("SELECT * FROM t")).containsExactlyInAnyOrder("1|a", "2|b");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aMovedBoundaryAndEmptyToNullAreUpdates(Engine engine) {
    try (DirectJob job = new DirectJob(folder, engine)) {
      job.source.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), b VARCHAR(9))",
          "INSERT INTO t VALUES (1, 'ab', 'c'), (2, '', 'x'), (3, NULL, ''), (4, 'p', 'q')");
      job.sync().succeeds();
      job.source.execute(
          "UPDATE t SET a = 'a', b = 'bc' WHERE id = 1",
          "UPDATE t SET a = NULL WHERE id = 2",
          "UPDATE t SET a = '', b = NULL WHERE id = 3");
      assertThat(changes(job.sync())).containsExactly("t +3 -0");
      assertThat(job.target.lines("SELECT * FROM t ORDER BY id"))
          .containsExactly("1|a|bc", "2|NULL|x", "3||NULL", "4|p|q");
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SQLITE")
  void aReadThatIsCutOffChangesNeitherTargetNorState(Engine engine) throws IOException {
    try (DirectJob job = new DirectJob(folder, engine);
        FlakyLink link = new FlakyLink(URI.create(job.source.url()))) {
      job.source.execute("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(300))");
      job.fill("t", 10_000, id -> id + ", '" + "x".repeat(300) + "'");
      job.define(job.source.server().throughPort(link.port()).url(job.source.name()), "t")
          .run()
          .succeeds();
      job.source.execute("UPDATE t SET v = 'new' WHERE id = 1", "DELETE FROM t WHERE id = 2");

      // Enough to log in and read the catalog, and a fortieth of the rows.
      link.breakAfter(80_000, FlakyLink.Direction.FROM_SERVER, FlakyLink.Outage.LASTING);
      job.run().fails(1, "from");
      assertThat(job.target.lines("SELECT count(*) FROM t WHERE v <> 'new'"))
          .containsExactly("10000");

      link.mend();
      assertThat(changes(job.run())).containsExactly("t +1 -1");
      assertThat(job.target.lines("SELECT count(*) FROM t WHERE v <> 'new'"))
          .containsExactly("9998");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aQueryThatNowReturnsNothingDeletesOnlyWhenTold(Engine engine) {
    try (DirectJob job = new DirectJob(folder, engine)) {
      job.source.execute("CREATE TABLE t (id INT PRIMARY KEY, shown INT)");
      job.fill("t", 1000, id -> id + ", 1");
      job.define("{t: {query: SELECT id FROM t WHERE shown = 1, key: id}}").run().succeeds();

      job.source.execute("UPDATE t SET shown = 0");
      job.run().fails(1, "--allow-deletes");
      assertThat(job.target.lines("SELECT count(*) FROM t")).containsExactly("1000");

      job.source.execute("UPDATE t SET shown = 1");
      assertThat(changes(job.run())).isEmpty();

      job.source.execute("UPDATE t SET shown = 0");
      assertThat(changes(job.run("--allow-deletes"))).containsExactly("t +0 -1000");
      assertThat(job.target.lines("SELECT count(*) FROM t")).containsExactly("0");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aNullOrRepeatedKeyIsRefusedByName(Engine engine) {
    try (DirectJob job = new DirectJob(folder, engine)) {
      job.source.execute(
          "CREATE TABLE people (id INT PRIMARY KEY, badge VARCHAR(9))",
          "INSERT INTO people VALUES (1, 'b-17'), (2, 'b-17')");
      job.define("{people: {key: badge}}").run().fails(1, "people", "badge", "b-17");

      job.source.execute("UPDATE people SET badge = 'b-18' WHERE id = 2");
      job.run().succeeds();

      job.source.execute("INSERT INTO people VALUES (3, NULL)");
      job.run().fails(1, "people", "badge", "NULL");
      job.source.execute("UPDATE people SET badge = 'b-18' WHERE id = 3");
      job.run().fails(1, "people", "badge", "b-18");
      assertThat(job.target.lines("SELECT * FROM people ORDER BY id"))
          .containsExactly("1|b-17", "2|b-18");
    }
  }

  @ParameterizedTest
  @EnumSource
  void keysThatTheDatabaseSortsItsOwnWayLeaveASecondRunEmpty(Engine engine) {
    String text =
        switch (engine) {
          case MYSQL, MARIADB -> "VARCHAR(9) COLLATE utf8mb4_general_ci";
          case POSTGRESQL -> "VARCHAR(9) COLLATE \"und-x-icu\"";
          case SQLSERVER -> "VARCHAR(9) COLLATE Latin1_General_CI_AS";
          case SQLITE -> "TEXT COLLATE NOCASE";
        };
    String guid =
        switch (engine) {
          case POSTGRESQL, MARIADB -> "UUID";
          case SQLSERVER -> "UNIQUEIDENTIFIER";
          case MYSQL, SQLITE -> "CHAR(36)";
        };
    try (DirectJob job = new DirectJob(folder, engine)) {
      job.source.execute(
          "CREATE TABLE words (k " + text + " NOT NULL PRIMARY KEY)",
          "INSERT INTO words VALUES ('0000'), ('aaaa'), ('ZZZZ')",
          "CREATE TABLE guids (k " + guid + " NOT NULL PRIMARY KEY)");
      job.fill("guids", 200, id -> "'" + UUID.nameUUIDFromBytes(new byte[] {(byte) id}) + "'");
      assertThat(changes(job.sync())).containsExactlyInAnyOrder("words +3 -0", "guids +200 -0");
      assertThat(changes(job.sync())).isEmpty();
      Babelfish.skipBecause(job.target, "corrupts a uniqueidentifier in bulk copy");
      for (String select : new String[] {"SELECT k FROM words", "SELECT k FROM guids"}) {
        assertThat(job.target.lines(select))
            .containsExactlyInAnyOrderElementsOf(job.source.lines(select));
      }
    }
  }
}
