package dev.rowferry.agent.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.testing.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RejectsGrantTest {
  @Test
  void rejectsRowsForAUserWhoMayNotSuspendForeignKeys(@TempDir Path home) throws IOException {
    try (Ferry ferry = new Ferry(Engine.SQLITE, Engine.POSTGRESQL, home)) {
      String user = "w_" + ferry.target.name();
      ferry.source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, p int)",
          "INSERT INTO t VALUES (1, 2), (2, NULL), (3, 99), (-4, NULL)");
      ferry.target.execute(
          "CREATE TABLE t (id int PRIMARY KEY CHECK (id > 0), p int REFERENCES t)",
          "CREATE ROLE " + user + " LOGIN PASSWORD 'secret'",
          "GRANT ALL ON t TO " + user,
          "GRANT CREATE ON SCHEMA public TO " + user);
      try {
        String url = ferry.target.server().withAccount(user, "secret").url(ferry.target.name());
        Files.writeString(
            home.resolve("connections.yaml"),
            "connections: {limited: {url: '%s', write: true}}".formatted(url));
        RunReport report =
            ferry.run("source: from\ntargets: {connection: limited, max_rejects: 2}");
        assertThat(report.rejectedRows()).isEqualTo(2);
        assertThat(ferry.target.lines("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
      } finally {
        ferry.target.execute("DROP OWNED BY " + user, "DROP ROLE " + user);
      }
    }
  }
}
