package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random transactions, some left open across runs, into a target that has foreign keys. */
class ConvergenceTest {
  private static final long SEED = Long.getLong("seed", 5);
  private static final int SESSIONS = 3;
  private static final int RUNS = 8;

  /** A session with rows of its own, so that none waits for another. */
  private static final class Client {
    final Connection connection;
    final Random random;
    final int base;
    int stamp;

    Client(Connection connection, Random random, int number) {
      this.connection = connection;
      this.random = random;
      base = number * 100;
      // Sessions' stamps are far apart, so that most are below the highest that a run has seen.
      stamp = number * 100_000;
    }

    void step() throws SQLException {
      int parent = base + random.nextInt(4);
      int child = base + random.nextInt(8);
      boolean hasParent = has("p", parent);
      stamp++;
      String sql =
          switch (random.nextInt(6)) {
            case 0 -> "DELETE FROM p WHERE id = " + parent;
            case 1 -> "DELETE FROM c WHERE id = " + child;
            case 2 -> "UPDATE p SET v = %d, at = %1$d WHERE id = %d".formatted(stamp, parent);
            default ->
                !hasParent
                    ? "INSERT INTO p VALUES (%d, 0, %d)".formatted(parent, stamp)
                    : has("c", child)
                        ? "UPDATE c SET id = %d, p = %d, at = %d WHERE id = %d"
                            .formatted(
                                has("c", child + 1) ? child : child + 1, parent, stamp, child)
                        : "INSERT INTO c VALUES (%d, %d, %d)".formatted(child, parent, stamp);
          };
      Jdbc.execute(connection, sql);
    }

    private boolean has(String table, int id) throws SQLException {
      return Jdbc.number(connection, "SELECT count(*) FROM " + table + " WHERE id = " + id) > 0;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MYSQL, POSTGRESQL, watermark: at",
    "POSTGRESQL, SQLITE, watermark: at",
    "SQLSERVER, POSTGRESQL, watermark: at",
    "MYSQL, POSTGRESQL, capture: binlog",
    "MARIADB, SQLITE, capture: binlog",
    "POSTGRESQL, MYSQL, capture: logical",
    "SQLSERVER, POSTGRESQL, capture: change_tracking",
    "SQLSERVER, POSTGRESQL, capture: cdc"
  })
  void theTargetEqualsWhatIsCommittedAfterEveryRun(
      Engine from, Engine to, String mode, @TempDir Path home) throws Exception {
    try (Following job = new Following(from, to, home).tables("'*': {" + mode + "}")) {
      Babelfish.skipBecause(job.source, "has neither change logs nor these isolation settings");
      if (from == Engine.SQLSERVER) {
        job.source.execute(
            "ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON",
            "ALTER DATABASE CURRENT SET READ_COMMITTED_SNAPSHOT ON WITH ROLLBACK IMMEDIATE");
      }
      job.source.execute(
          "CREATE TABLE p (id int PRIMARY KEY, v int, at int)",
          "CREATE TABLE c (id int PRIMARY KEY, p int NOT NULL, at int, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)",
          "CREATE INDEX by_parent ON c (p)");
      if (mode.startsWith("capture")) {
        job.turnOn();
      }
      job.run();
      Random random = new Random(SEED);
      List<Client> clients = new ArrayList<>();
      try {
        for (int number = 0; number < SESSIONS; number++) {
          clients.add(new Client(job.begin(), random, number));
          clients
              .get(number)
              .connection
              .setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        for (int run = 1; run <= RUNS; run++) {
          for (Client client : clients) {
            for (int steps = random.nextInt(12); steps > 0; steps--) {
              client.step();
            }
            int fate = run == RUNS ? 0 : random.nextInt(6);
            if (fate < 3) {
              client.connection.commit();
            } else if (fate == 3) {
              client.connection.rollback();
            }
          }
          if (mode.endsWith("cdc")) {
            SqlServerLogTest.awaitCapture(job.source);
          }
          job.run();
          for (String query : List.of("SELECT * FROM p", "SELECT * FROM c")) {
            assertThat(job.target.lines(query))
                .as("seed %d, run %d", SEED, run)
                .containsExactlyInAnyOrderElementsOf(job.source.lines(query));
          }
        }
        assertThat(job.target.lines("SELECT * FROM c")).isNotEmpty();
        assertThatThrownBy(
                () ->
                    job.target.execute(
                        to == Engine.SQLITE ? "PRAGMA foreign_keys = ON" : "DELETE FROM c",
                        "INSERT INTO c VALUES (-1, -1, 0)"))
            .rootCause()
            .hasMessageMatching("(?is).*foreign key.*");
      } finally {
        for (Client client : clients) {
          client.connection.close();
        }
      }
    }
  }
}
