package dev.rowferry.cli;

import dev.rowferry.proto.failure.Failure;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The demo's source: an SQLite file of made-up customers and orders. */
record DemoShop(Path file) {
  static DemoShop create(Path file) throws SQLException {
    DemoShop shop = new DemoShop(file);
    shop.execute(
        "CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT, city TEXT)",
        """
        CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers,
          status TEXT NOT NULL, cents INTEGER NOT NULL, ordered_on DATE NOT NULL)
        """,
        """
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
        INSERT INTO customers SELECT i, 'Customer ' || i, 'c' || i || '@example.com',
          CASE i % 4 WHEN 0 THEN 'Lagos' WHEN 1 THEN 'Zürich' WHEN 2 THEN '東京' END FROM n
        """,
        """
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
        INSERT INTO orders SELECT i, 1 + i * 7 % 1000, 'paid', 500 + i * 37 % 9000,
          date('2025-01-01', (i % 365) || ' days') FROM n
        """);
    return shop;
  }

  void change() throws SQLException {
    execute(
        "INSERT INTO customers VALUES (1001, 'Amara Okafor', 'amara@example.com', 'Lagos')",
        "UPDATE orders SET status = 'shipped' WHERE id IN (7, 8, 9)",
        "DELETE FROM orders WHERE id IN (100, 200)");
  }

  void shipAnother() throws SQLException {
    execute("UPDATE orders SET status = 'shipped' WHERE id = 12345");
  }

  /** Returns how many rows each has. */
  long checkEqualTo(Path copy) throws SQLException {
    try (Connection connection = connect();
        PreparedStatement attach = connection.prepareStatement("ATTACH ? AS copy");
        Statement statement = connection.createStatement()) {
      attach.setString(1, copy.toString());
      attach.execute();
      long rows = 0;
      for (String table : List.of("customers", "orders")) {
        try (ResultSet counts =
            statement.executeQuery(
                """
                SELECT (SELECT count(*) FROM main.%1$s), (SELECT count(*) FROM copy.%1$s),
                  (SELECT count(*) FROM (SELECT * FROM main.%1$s EXCEPT SELECT * FROM copy.%1$s))
                """
                    .formatted(table))) {
          if (!counts.next() || counts.getLong(1) != counts.getLong(2) || counts.getLong(3) > 0) {
            throw new Failure("The demo's copy of " + table + " is wrong", "Report this fault");
          }
          rows += counts.getLong(1);
        }
      }
      return rows;
    }
  }

  private void execute(String... statements) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file);
  }
}
