package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.connection.Grants;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GenericDialectTest {
  @TempDir Path folder;

  private String keys(JarDatabase database) {
    return "url: '%s', driver_jar: '%s'".formatted(database.url(folder), database.jars(folder));
  }

  /** Through the same classes as the jobs, which hold the database in memory. */
  private List<String> execute(JarDatabase database, String... statements) throws SQLException {
    DatabaseSpec spec =
        new DatabaseSpec(
            "jar",
            database.url(folder),
            null,
            null,
            null,
            database.jars(folder),
            null,
            null,
            folder,
            Grants.WRITABLE);
    try (Database open = Database.open(spec, Access.WRITE);
        Connection connection = open.connection()) {
      Jdbc.execute(connection, List.of(statements));
      return open.dialect().catalog(connection).list(null).stream()
          .map(table -> table.name().name())
          .toList();
    }
  }

  @ParameterizedTest
  @EnumSource
  void carriesValuesAndChangesThereAndBack(JarDatabase database) throws SQLException {
    SampleTable table =
        new SampleTable(
            "t",
            List.of(
                Sample.of("BOOLEAN", "1 => true", "0 => false"),
                Sample.of("INTEGER", "-9223372036854775808", "9223372036854775807"),
                Sample.of("DECIMAL(10,2)", "-99999999.99"),
                Sample.of("DECIMAL_TEXT(65,30)", "'" + "9".repeat(35) + "." + "9".repeat(30) + "'"),
                Sample.of("FLOAT4", "1.234567"),
                Sample.of("REAL", "0.30000000000000004"),
                Sample.of("TEXT", "''", "'a '", "'A '", "'😀'"),
                Sample.of("BLOB", "x'' => \\x", "x'00ff' => \\x00ff"),
                Sample.of("DATE", "'0001-01-01'", "'9999-12-31'"),
                Sample.of(
                    "DATETIME", "'" + Samples.REPEATED_TIME + "'", "'0001-01-01 00:00:00.0000001'"),
                Sample.of("TIME", "'23:59:59.5'")));
    try (JvmZone zone = new JvmZone(JvmZone.NEW_YORK);
        Session source = new Session(Engine.SQLITE);
        Session target = new Session(Engine.SQLITE);
        DirectJobs there =
            new DirectJobs(folder.resolve("there"), DirectJobs.keys(source), keys(database));
        DirectJobs back =
            new DirectJobs(folder.resolve("back"), keys(database), DirectJobs.keys(target))) {
      table.createIn(source.server);
      source.server.execute("INSERT INTO t (id) VALUES (99)");
      there.run("t");

      table.rotateIn(source.server);
      assertThat(there.differences("t")).isNotEmpty();
      there.run("t");
      assertThat(there.differences("t")).isEmpty();
      back.run("t");

      table.assertHeldBy(target, source.describe("t").columns(), 1);
      assertThat(execute(database))
          .containsExactlyInAnyOrder("t", "rowferry_position", "rowferry_claim");
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsOrRefusesATimeThatTheZoneSkips(JarDatabase database) throws SQLException {
    SampleTable table =
        new SampleTable("t", List.of(Sample.of("DATETIME", "'" + Samples.SKIPPED_TIME + "'")));
    try (JvmZone zone = new JvmZone(JvmZone.NEW_YORK);
        Session source = new Session(Engine.SQLITE);
        Session target = new Session(Engine.SQLITE);
        DirectJobs there =
            new DirectJobs(folder.resolve("there"), DirectJobs.keys(source), keys(database));
        DirectJobs back =
            new DirectJobs(folder.resolve("back"), keys(database), DirectJobs.keys(target))) {
      table.createIn(source.server);
      if (database == JarDatabase.DERBY) {
        assertThatThrownBy(() -> there.run("t")).hasMessageContainingAll("key id", "zone");
        zone.moveTo(ZoneOffset.UTC);
      }

      there.run("t");
      zone.moveTo(JvmZone.NEW_YORK);
      back.run("t");

      table.assertHeldBy(target, source.describe("t").columns(), 0);
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsKeysAndReferences(JarDatabase database) throws SQLException {
    execute(
        database,
        "CREATE TABLE a_b (x int NOT NULL, y char(2) NOT NULL, PRIMARY KEY (y, x))",
        "CREATE TABLE axb (id int PRIMARY KEY, x int, y char(2), FOREIGN KEY (y, x) REFERENCES a_b (y, x))",
        "INSERT INTO a_b VALUES (1, 'ab')",
        "INSERT INTO axb VALUES (7, 1, 'ab')");
    try (Session target = new Session(Engine.SQLITE);
        DirectJobs jobs = new DirectJobs(folder, keys(database), DirectJobs.keys(target))) {
      jobs.run("*", "{}", "create: all");

      assertThat(target.describe("A_B").primaryKey()).containsExactly("Y", "X");
      assertThat(target.server.lines("SELECT * FROM axb")).containsExactly("7|1|ab");
      assertThat(
              target.server.lines("SELECT \"table\", \"to\" FROM pragma_foreign_key_list('AXB')"))
          .containsExactly("A_B|Y", "A_B|X");
    }
  }

  @ParameterizedTest
  @EnumSource
  void appliesAllOfALogOrNone(JarDatabase database) throws SQLException {
    execute(
        database,
        "CREATE TABLE a (id int PRIMARY KEY, n int)",
        "CREATE TABLE b (id int PRIMARY KEY, n int CHECK (n < 9))");
    try (Session source = new Session(Engine.SQLITE);
        Session copy = new Session(Engine.SQLITE);
        DirectJobs there =
            new DirectJobs(folder.resolve("there"), DirectJobs.keys(source), keys(database));
        DirectJobs back =
            new DirectJobs(folder.resolve("back"), keys(database), DirectJobs.keys(copy))) {
      source.server.execute(
          "CREATE TABLE a (id int PRIMARY KEY, n int)",
          "CREATE TABLE b (id int PRIMARY KEY, n int)",
          "INSERT INTO b VALUES (1, 1)");
      there.run("*");
      source.server.execute("INSERT INTO a VALUES (1, 1)", "INSERT INTO b VALUES (77, 9)");

      assertThatThrownBy(() -> there.run("*")).hasMessageContaining("77");

      back.run("*");
      assertThat(copy.server.lines("SELECT * FROM a UNION ALL SELECT * FROM b"))
          .containsExactly("1|1");
      assertThat(execute(database)).hasSize(4);
    }
  }
}
