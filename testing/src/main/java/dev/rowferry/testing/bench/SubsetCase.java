package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.util.List;

/**
 * A 1% subset against a copy of everything, on PostgreSQL. The schema has five times the
 * benchmark's rows: a customer has three orders, and an order two lines. Children are spread over
 * their tables, so that a customer's rows are not neighbours.
 */
final class SubsetCase implements Case {
  @Override
  public void run(Bench bench) throws Exception {
    long customers = bench.rows() / 2;
    TestDatabase source = bench.database(Engine.POSTGRESQL);
    fill(source, customers);

    // Once is enough for a yardstick that takes this long.
    Bench.checkpoint();
    Timing all = copy(bench, source, "", customers);
    Timing subset =
        bench.median(
            () -> copy(bench, source, ", subset: {root: customer, limit: 1%}", customers / 100));

    bench.report(subset, new Yardstick("copying all", all.seconds()), 0.1);
  }

  private static void fill(TestDatabase source, long customers) {
    source.execute(
        """
        CREATE TABLE customer AS SELECT n AS id, md5(n::text) || '@example.com' AS email,
          'City ' || n %% 900 AS city, timestamp '2024-01-01' + n * interval '7 seconds' AS created_at
        FROM generate_series(1, %d) n"""
            .formatted(customers),
        """
        CREATE TABLE orders AS SELECT n AS id, 1 + n %% %d AS customer_id, md5(n::text) AS note,
          (n %% 99991 / 100.0)::numeric(12, 2) AS amount, date '2024-01-01' + n %% 700 AS ordered_on
        FROM generate_series(1, 3 * %1$d) n"""
            .formatted(customers),
        """
        CREATE TABLE line AS SELECT n AS id, 1 + n %% (3 * %d) AS order_id, md5(n::text) AS sku,
          n %% 9 AS quantity, (n %% 9973 / 100.0)::numeric(12, 2) AS price
        FROM generate_series(1, 6 * %1$d) n"""
            .formatted(customers),
        "ALTER TABLE customer ADD PRIMARY KEY (id)",
        "ALTER TABLE orders ADD PRIMARY KEY (id), ADD FOREIGN KEY (customer_id) REFERENCES customer",
        "ALTER TABLE line ADD PRIMARY KEY (id), ADD FOREIGN KEY (order_id) REFERENCES orders",
        "CREATE INDEX ON orders (customer_id)",
        "CREATE INDEX ON line (order_id)",
        "VACUUM ANALYZE");
  }

  private static Timing copy(Bench bench, TestDatabase source, String subset, long customers)
      throws Exception {
    try (TestDatabase target = TestDatabase.create(Bench.server(Engine.POSTGRESQL))) {
      Shell shell = bench.shell();
      shell.write(
          "job.yaml",
          """
          connections: {source: {url: "%s"}, target: {url: "%s"}}
          source: {connection: source%s}
          targets: [{connection: target, create: all}]
          """
              .formatted(source.url(), target.url(), subset));
      Timing timing = shell.rowferry("run", "job.yaml");
      List<String> counts =
          target.lines(
              "SELECT count(*), max(id), (SELECT count(*) FROM orders), (SELECT count(*) FROM line) FROM customer");
      if (!counts.equals(
          List.of("%d|%d|%d|%d".formatted(customers, customers, 3 * customers, 6 * customers)))) {
        throw new IllegalStateException("The target has the wrong rows: " + counts);
      }
      return timing;
    }
  }
}
