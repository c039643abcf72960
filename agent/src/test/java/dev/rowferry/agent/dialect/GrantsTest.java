package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.Server;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The grants that the manual lists are enough. */
class GrantsTest {
  private static final String PASSWORD = "least-secret";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void copiesAndChangesWithOnlyTheListedGrants(Engine engine) throws SQLException {
    List<String> accounts = new ArrayList<>();
    try (TestDatabase source = TestDatabase.create(engine);
        TestDatabase target = TestDatabase.create(engine)) {
      source.execute(
          "CREATE TABLE parent (id int PRIMARY KEY, name varchar(9) UNIQUE)",
          "CREATE TABLE child (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES parent (id))",
          "INSERT INTO parent VALUES (1, 'a'), (2, 'b'), (3, 'c')",
          "INSERT INTO child VALUES (1, 1), (2, 2)");
      String from = account(source, accounts, readersGrants(engine));
      String to = account(target, accounts, writersGrants(engine));

      try (DirectJobs jobs = new DirectJobs(folder, from, to)) {
        jobs.run("*", "{}", "create: all");
        source.execute(
            "DELETE FROM parent WHERE id = 3",
            "UPDATE parent SET name = 'x' WHERE id = 1",
            "UPDATE parent SET name = 'a' WHERE id = 2",
            "UPDATE parent SET name = 'b' WHERE id = 1",
            "ALTER TABLE child ADD n int DEFAULT 7");
        jobs.run("*", "{}", "create: all");
      }

      assertThat(target.lines("SELECT * FROM parent ORDER BY id")).containsExactly("1|b", "2|a");
      assertThat(target.lines("SELECT * FROM child ORDER BY id")).containsExactly("1|1|7", "2|2|7");
    } finally {
      for (String account : accounts) {
        try (Connection admin = Server.of(engine).connect()) {
          Jdbc.execute(admin, "DROP USER " + account);
        }
      }
    }
  }

  private static String readersGrants(Engine engine) {
    return engine == Engine.POSTGRESQL ? "SELECT ON ALL TABLES IN SCHEMA public" : "SELECT ON *";
  }

  // In PostgreSQL everyone may connect and make temporary tables, and owns what they create.
  private static String writersGrants(Engine engine) {
    return engine == Engine.POSTGRESQL
        ? "CREATE ON SCHEMA public"
        : "SELECT, INSERT, UPDATE, DELETE, CREATE, CREATE TEMPORARY TABLES, ALTER, INDEX,"
            + " REFERENCES, DROP ON *";
  }

  /** Returns the keys of a connection as a new user, who is named like the database. */
  private static String account(TestDatabase database, List<String> accounts, String grants) {
    String user = database.name();
    String secret = database.engine() == Engine.POSTGRESQL ? " PASSWORD '" : " IDENTIFIED BY '";
    database.execute("CREATE USER " + user + secret + PASSWORD + "'");
    accounts.add(user);
    database.execute("GRANT " + grants + " TO " + user);
    return "url: '" + database.server().withAccount(user, PASSWORD).url(database.name()) + "'";
  }
}
