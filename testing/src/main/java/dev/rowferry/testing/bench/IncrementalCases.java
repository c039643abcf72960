package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.Server;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** Reading only what changed. The cases with a log use the tests' servers, which keep one. */
final class IncrementalCases {
  private static final int CHANGED_ROWS = 100;
  private static final int COMMITS = 20;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private IncrementalCases() {}

  /** A run after 1% of the rows have changed, some by being deleted. */
  static void watermark(Bench bench) throws Exception {
    Yardstick scan = bench.yardsticks().scan();
    TestDatabase source = bench.changeableOrders();
    TestDatabase target = bench.database(Engine.POSTGRESQL);
    // Rounds come within the lookback of each other, so each run also reads the earlier ones' rows.
    Shell shell = job(bench, source, target, "watermark: updated_at");
    shell.rowferry("run", "orders.yaml");
    Timing timing =
        bench.median(
            () -> {
              bench.orders().churn(source);
              Bench.checkpoint();
              return shell.rowferry("run", "orders.yaml");
            });
    Orders.checkEqual(source, target);
    bench.report(timing, scan, 0.7);
  }

  /** The same few changes by logical replication, in a table and in one ten times its size. */
  static void logGrowth(Bench bench) throws Exception {
    Timing small = fewChanges(bench, bench.rows());
    Bench.print("log", "%8.2f s  for %d of %d rows", small.seconds(), CHANGED_ROWS, bench.rows());
    bench.report(
        "log, ten times the rows",
        fewChanges(bench, 10 * bench.rows()),
        new Yardstick("log", small.seconds()),
        1.25);
  }

  private static Timing fewChanges(Bench bench, int rows) throws Exception {
    TestDatabase source = logged(bench, Engine.POSTGRESQL);
    TestDatabase target = bench.database(Engine.POSTGRESQL);
    source.execute("INSERT INTO orders SELECT n, 0 FROM generate_series(1, " + rows + ") n");
    Shell shell = following(bench, source, target);
    Timing timing =
        bench.median(
            () -> {
              source.execute(
                  "UPDATE orders SET n = n + 1 WHERE id IN (SELECT generate_series(1, %d, %d))"
                      .formatted(rows, rows / CHANGED_ROWS));
              return shell.rowferry("run", "orders.yaml");
            });
    String digest = "SELECT count(*), sum(id * n) FROM orders";
    if (!source.lines(digest).equals(target.lines(digest))) {
      throw new IllegalStateException("The target differs from the source");
    }
    return timing;
  }

  /** From a commit at the source until the target shows it, under `run --follow`. */
  static void follow(Bench bench) throws Exception {
    for (Engine engine : List.of(Engine.MYSQL, Engine.POSTGRESQL)) {
      TestDatabase source = logged(bench, engine).execute("INSERT INTO orders VALUES (1, 0)");
      TestDatabase target = bench.database(Engine.POSTGRESQL);
      Shell shell = following(bench, source, target);
      Process follower = shell.startRowferry("follow", "run", "orders.yaml", "--follow");
      Random pauses = new Random(1);
      double slowest = 0;
      for (int n = 0; n <= COMMITS; n++) {
        Thread.sleep(pauses.nextInt(300));
        double seconds = arrival(source, target, n + 1);
        // The first waits for the process to start.
        slowest = n == 0 ? 0 : Math.max(slowest, seconds);
      }
      follower.destroy();
      follower.waitFor();
      Bench.print(
          "follow " + engine.title(),
          "%8.2f s  slowest of %d commits, goal 1.00 s: %s",
          slowest,
          COMMITS,
          slowest <= 1 ? "met" : "missed");
    }
  }

  private static double arrival(TestDatabase source, TestDatabase target, int n)
      throws InterruptedException {
    source.execute("UPDATE orders SET n = " + n);
    long start = System.nanoTime();
    while (!target.lines("SELECT n FROM orders").contains(Integer.toString(n))) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("A commit did not reach the target");
      }
      Thread.sleep(10);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private static TestDatabase logged(Bench bench, Engine engine) {
    Server server =
        Server.started("test", engine)
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "Run `testing/servers start mysql postgresql` first"));
    return bench
        .closeLater(TestDatabase.create(server))
        .execute("CREATE TABLE orders (id bigint PRIMARY KEY, n int)");
  }

  /** A job that follows the source's log, after its first run. */
  private static Shell following(Bench bench, TestDatabase source, TestDatabase target)
      throws IOException {
    boolean logical = source.engine() == Engine.POSTGRESQL;
    Shell shell = job(bench, source, target, "capture: " + (logical ? "logical" : "binlog"));
    if (logical) {
      shell.rowferry("ddl", "orders.yaml", "--source");
      source.execute(
          shell.output().lines().filter(line -> line.startsWith("CREATE")).toArray(String[]::new));
    }
    shell.rowferry("run", "orders.yaml");
    return shell;
  }

  private static Shell job(Bench bench, TestDatabase source, TestDatabase target, String options)
      throws IOException {
    Shell shell = bench.shell();
    shell.write(
        "orders.yaml",
        """
        connections: {source: {url: "%s"}, target: {url: "%s"}}
        every: 250ms
        source: {connection: source, tables: {orders: {%s}}}
        targets: [{connection: target, create: key}]
        """
            .formatted(source.url(), target.url(), options));
    return shell;
  }
}
