package dev.rowferry.testing.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.Server;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The reference table: its rows, their changes, and a check that owes nothing to the product. */
final class Orders {
  private final int rows;
  private int round;
  private @Nullable TestDatabase kept;
  private @Nullable Digest keptDigest;

  private record Digest(long rows, long sumOfRowHashes) {}

  Orders(int rows) {
    this.rows = rows;
  }

  /** The table in MySQL, kept between invocations. Nothing may change it. */
  TestDatabase kept() throws IOException, SQLException {
    if (kept == null) {
      Server server = Bench.server(Engine.MYSQL);
      String name = "orders_" + rows;
      TestDatabase.existing(server, "mysql").execute("CREATE DATABASE IF NOT EXISTS " + name);
      kept = TestDatabase.existing(server, name);
      createTable(kept);
      // The second index is made last. Counting also brings the table into the server's cache.
      if (kept.rows("SHOW INDEX FROM orders").size() < 2
          || !kept.lines("SELECT count(status) FROM orders").equals(List.of("" + rows))) {
        fill(kept.execute("DROP TABLE orders"));
      }
    }
    return kept;
  }

  Path textFile() throws IOException {
    Path file = Bench.folder().resolve("orders-" + rows + ".txt");
    if (!Files.exists(file)) {
      Path unfinished = Bench.folder().resolve("unfinished.txt");
      try (Writer out = Files.newBufferedWriter(unfinished)) {
        OrdersText.write(out, rows);
      }
      Files.move(unfinished, file);
    }
    return file;
  }

  String loadStatement() throws IOException {
    return "LOAD DATA LOCAL INFILE '%s' INTO TABLE orders CHARACTER SET utf8mb4"
        .formatted(textFile());
  }

  /** Makes the table in a MySQL database, with its rows and an index on its watermark. */
  void fill(TestDatabase database) throws IOException, SQLException {
    createTable(database);
    try (Connection connection =
            DriverManager.getConnection(database.jdbcUrl() + "&allowLoadLocalInfile=true");
        Statement statement = connection.createStatement()) {
      statement.execute(loadStatement());
    }
    database.execute("CREATE INDEX by_update ON orders (updated_at)", "ANALYZE TABLE orders");
  }

  /** Makes the empty table with its key, unless it exists. */
  static void createTable(TestDatabase database) {
    database.execute(
        """
        CREATE TABLE IF NOT EXISTS orders (
          id BIGINT NOT NULL PRIMARY KEY, customer_id INT NOT NULL, status VARCHAR(12) NOT NULL,
          email VARCHAR(80) NOT NULL, city VARCHAR(40), amount DECIMAL(12,2) NOT NULL,
          weight DOUBLE PRECISION, quantity SMALLINT NOT NULL, ordered_on DATE NOT NULL,
          note VARCHAR(200), created_at %1$s(0) NOT NULL, updated_at %1$s(6) NOT NULL)
        """
            .formatted(database.engine() == Engine.POSTGRESQL ? "TIMESTAMP" : "DATETIME"));
  }

  /** Of each thousand rows, updates eight, deletes one and adds one: other rows in each round. */
  void churn(TestDatabase database) {
    round++;
    database.execute(
        "UPDATE orders SET status = 'amended', amount = amount + 1, updated_at = NOW(6) WHERE id MOD 125 = "
            + round,
        "DELETE FROM orders WHERE id MOD 1000 = " + (350 + round),
        """
        INSERT INTO orders SELECT id + %d, customer_id, 'new', email, city, amount, weight,
          quantity, ordered_on, note, created_at, NOW(6)
        FROM orders WHERE id MOD 1000 = %d AND id <= %d
        """
            .formatted(round * 1_000_000_000L, 850 + round, rows));
  }

  void checkEqualsKept(TestDatabase target) throws IOException, SQLException {
    if (keptDigest == null) {
      keptDigest = digest(kept());
    }
    check(keptDigest, digest(target));
  }

  static void checkEqual(TestDatabase source, TestDatabase target) throws SQLException {
    check(digest(source), digest(target));
  }

  private static void check(Digest source, Digest target) {
    if (!source.equals(target)) {
      throw new IllegalStateException("The target has " + target + ", and the source " + source);
    }
  }

  private static Digest digest(TestDatabase database) throws SQLException {
    try (Connection connection = database.connect();
        Statement select = connection.createStatement()) {
      connection.setAutoCommit(false);
      select.setFetchSize(database.engine() == Engine.MYSQL ? Integer.MIN_VALUE : 5000);
      long count = 0;
      long sum = 0;
      try (ResultSet row =
          select.executeQuery(
              "SELECT id, customer_id, status, email, city, amount, quantity, note, weight,"
                  + " ordered_on, created_at, updated_at FROM orders")) {
        for (; row.next(); count++) {
          StringBuilder text = new StringBuilder();
          for (int column = 1; column <= 8; column++) {
            String value = row.getString(column);
            text.append(value == null ? "\0" : value).append('\t');
          }
          // The engines spell these differently.
          text.append(row.getObject(9)).append('\t').append(row.getObject(10, LocalDate.class));
          text.append(row.getObject(11, LocalDateTime.class));
          text.append(row.getObject(12, LocalDateTime.class));
          CRC32C hash = new CRC32C();
          hash.update(text.toString().getBytes(UTF_8));
          sum += hash.getValue() * hash.getValue();
        }
      }
      return new Digest(count, sum);
    }
  }
}
