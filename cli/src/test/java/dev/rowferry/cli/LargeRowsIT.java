package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Buffers that were sized while rows were tiny must cope when they turn huge. */
class LargeRowsIT {
  private static final int TINY_ROWS = 10_000;
  private static final int HUGE_ROWS = Integer.getInteger("hugeRows", 200);

  @TempDir Path folder;

  @Test
  void tinyRowsAndThenHugeOnesPassThroughEachBulkPathInTheDefaultHeap() throws SQLException {
    try (TestDatabase first = TestDatabase.create(Engine.SQLITE);
        TestDatabase second = TestDatabase.create(Engine.POSTGRESQL);
        TestDatabase third = TestDatabase.create(Engine.MYSQL);
        TestDatabase last = TestDatabase.create(Engine.SQLITE)) {
      fill(first);
      sync(first, second);
      sync(second, third);
      sync(third, last);
      try (Connection connection = last.connect();
          PreparedStatement select = connection.prepareStatement("SELECT id, body FROM t");
          ResultSet row = select.executeQuery()) {
        int rows = 0;
        for (; row.next(); rows++) {
          assertThat(Arrays.mismatch(row.getBytes(2), body(row.getInt(1)))).isEqualTo(-1);
        }
        assertThat(rows).isEqualTo(TINY_ROWS + HUGE_ROWS);
      }
    }
  }

  private void sync(TestDatabase from, TestDatabase to) {
    new Cli(folder)
        .env("ROWFERRY_JAVA_OPTS", "")
        .start(
            List.of(LauncherIT.LAUNCHER.toString()), "sync", "--from", from.url(), "--to", to.url())
        .await()
        .succeeds();
  }

  private static void fill(TestDatabase database) throws SQLException {
    database.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, body BLOB)");
    try (Connection connection = database.connect();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
      connection.setAutoCommit(false);
      for (int id = 0; id < TINY_ROWS + HUGE_ROWS; id++) {
        insert.setInt(1, id);
        insert.setBytes(2, body(id));
        insert.executeUpdate();
      }
      connection.commit();
    }
  }

  /** Random, so that compression hides nothing. */
  private static byte[] body(int id) {
    byte[] body = new byte[id < TINY_ROWS ? 4 : 8 << 20];
    new SplittableRandom(id).nextBytes(body);
    return body;
  }
}
