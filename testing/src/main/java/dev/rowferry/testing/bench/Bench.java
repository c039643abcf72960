package dev.rowferry.testing.bench;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.Server;
import dev.rowferry.testing.ServerSettings;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** What a case works with. Its databases and shells are removed when the case ends. */
final class Bench {
  interface Trial {
    Timing run() throws Exception;
  }

  private final int rows;
  private final int repeats;
  private final Orders orders;
  private final Yardsticks yardsticks;
  private final Deque<AutoCloseable> open;
  private String caseName = "";

  Bench(int rows, int repeats) {
    this(rows, repeats, new ArrayDeque<>());
  }

  private Bench(int rows, int repeats, Deque<AutoCloseable> open) {
    this.rows = rows;
    this.repeats = repeats;
    this.open = open;
    this.orders = new Orders(rows);
    this.yardsticks = new Yardsticks(this);
  }

  void run(String name, Case work) throws Exception {
    caseName = name;
    try {
      work.run(this);
    } finally {
      while (!open.isEmpty()) {
        open.pop().close();
      }
    }
  }

  Bench withRows(int otherRows) {
    return new Bench(otherRows, repeats, open);
  }

  int rows() {
    return rows;
  }

  Orders orders() {
    return orders;
  }

  Yardsticks yardsticks() {
    return yardsticks;
  }

  /** An empty database on MySQL or PostgreSQL. */
  TestDatabase database(Engine engine) {
    return closeLater(TestDatabase.create(server(engine)));
  }

  /** A MySQL database with a copy of the table, for {@link Orders#churn}. */
  TestDatabase changeableOrders() throws IOException, SQLException {
    TestDatabase copy = database(Engine.MYSQL);
    orders.fill(copy);
    return copy;
  }

  /** A shell with an empty working folder and Rowferry home. */
  Shell shell() throws IOException {
    return closeLater(new Shell(Files.createTempDirectory(folder(), "shell")));
  }

  <T extends AutoCloseable> T closeLater(T resource) {
    open.push(resource);
    return resource;
  }

  /** The trial of median time, with the highest memory of them all. */
  Timing median(Trial trial) throws Exception {
    List<Timing> timings = new ArrayList<>();
    for (int i = 0; i < repeats; i++) {
      checkpoint();
      timings.add(trial.run());
    }
    timings.sort(Comparator.comparingDouble(Timing::seconds));
    Timing middle = timings.get(repeats / 2);
    return new Timing(
        middle.seconds(),
        middle.cpuSeconds(),
        timings.stream().mapToLong(Timing::residentMegabytes).max().orElseThrow());
  }

  /** So that no trial pays for the writes before it. */
  static void checkpoint() throws SQLException {
    try (var connection = server(Engine.POSTGRESQL).connect();
        var statement = connection.createStatement()) {
      statement.execute("CHECKPOINT");
    }
  }

  void report(Timing timing, Yardstick yardstick, double goalRatio) {
    report(caseName, timing, yardstick, goalRatio);
  }

  void report(String label, Timing timing, Yardstick yardstick, double goalRatio) {
    double ratio = timing.seconds() / yardstick.seconds();
    print(
        label,
        "%s  %.2f x %s, goal %.2f: %s",
        figures(timing),
        ratio,
        yardstick.name(),
        goalRatio,
        verdict(ratio, goalRatio));
  }

  void report(Timing timing, double goalSeconds) {
    print(
        caseName,
        "%s  goal %.2f s: %s",
        figures(timing),
        goalSeconds,
        verdict(timing.seconds(), goalSeconds));
  }

  void reportSize(String label, long bytes, String yardstick, long yardstickBytes, double goal) {
    double ratio = (double) bytes / yardstickBytes;
    print(
        label,
        "%8.1f MB  %.3f x %s, goal %.3f: %s",
        bytes / 1e6,
        ratio,
        yardstick,
        goal,
        verdict(ratio, goal));
  }

  @FormatMethod
  static void print(String label, @FormatString String format, Object... values) {
    System.out.printf("%-26s%s%n", label, String.format(Locale.ROOT, format, values));
  }

  private static String figures(Timing timing) {
    return String.format(
        Locale.ROOT,
        "%8.2f s  %6.2f s CPU  %5d MB",
        timing.seconds(),
        timing.cpuSeconds(),
        timing.residentMegabytes());
  }

  private static String verdict(double measured, double goal) {
    return measured <= goal ? "met" : "missed";
  }

  static Server server(Engine engine) {
    return Server.started("bench", engine)
        .orElseThrow(() -> new IllegalStateException("The benchmark has no " + engine.title()));
  }

  static Path folder() throws IOException {
    return Files.createDirectories(ServerSettings.root().resolve("bench/files"));
  }
}
