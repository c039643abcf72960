package dev.rowferry.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EpochTest {
  @TempDir Path folder;

  private int sql(String file, String sql) throws SQLException {
    try (var connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(file));
        var statement = connection.createStatement()) {
      return statement.execute(sql) ? statement.getResultSet().getInt(1) : 0;
    }
  }

  private Job job(String name, String keys) throws IOException {
    return JobParser.parse(
        Files.writeString(
            folder.resolve(name + ".yaml"),
            "{connections: {a: 'sqlite:a.db', b: 'sqlite:b.db', d: 'file:drop'}, " + keys + "}"));
  }

  @Test
  void aWriterWritesNothingOnceItsSuccessorHas() throws Exception {
    Job reader = job("r", "source: a, publish: {drop: d, feed: f}");
    Job writer = job("w", "subscribe: {drop: d, feed: f}, targets: b");
    sql("a.db", "CREATE TABLE t (id INTEGER PRIMARY KEY)");
    try (Engine engine = new Engine(Home.at(folder.resolve("home")), Clock.systemUTC())) {
      engine.run(reader, RunOptions.DEFAULT.atEpoch(9), Progress.SILENT);
      engine.run(writer, RunOptions.DEFAULT.atEpoch(2), Progress.SILENT);
      sql("a.db", "INSERT INTO t VALUES (1)");
      engine.run(reader, RunOptions.DEFAULT.atEpoch(9), Progress.SILENT);

      assertThatThrownBy(() -> engine.run(writer, RunOptions.DEFAULT.atEpoch(1), Progress.SILENT))
          .hasMessageContaining("has moved to another agent");
      assertThat(sql("b.db", "SELECT count(*) FROM t")).isZero();
      assertThat(engine.run(writer, RunOptions.DEFAULT.atEpoch(2), Progress.SILENT).upserted())
          .isEqualTo(1);
    }
  }
}
