package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A reader and a writer over a local drop. */
final class FeedCases {
  private static final int SHORT_FEED_LOGS = 10;

  /** Two million rows ask for ten thousand logs. */
  private static final int ROWS_PER_LOG = 200;

  private FeedCases() {}

  static void throughADrop(Bench bench) throws Exception {
    Timing direct = new LoadCase(Engine.POSTGRESQL, Contender.ROWFERRY).time(bench);
    Contender readerThenWriter =
        (shell, source, target) -> {
          writeJobs(shell, source, target);
          return () ->
              shell.rowferry("run", "reader.yaml").plus(shell.rowferry("run", "writer.yaml"));
        };
    bench.report(
        new LoadCase(Engine.POSTGRESQL, readerThenWriter).time(bench),
        new Yardstick("the direct job", direct.seconds()),
        1.4);
  }

  static void sizes(Bench bench) throws Exception {
    TestDatabase source = bench.changeableOrders();
    TestDatabase target = bench.database(Engine.POSTGRESQL);
    Shell shell = bench.shell();
    writeJobs(shell, source, target);
    shell.rowferry("run", "reader.yaml");
    long base = dropBytes(shell);
    bench.orders().churn(source);
    shell.rowferry("run", "reader.yaml");
    shell.rowferry("run", "writer.yaml");
    Orders.checkEqual(source, target);
    bench.reportSize("feed-base", base, "zstd", bench.yardsticks().zstdBytes(), 0.8);
    bench.reportSize("feed-delta", dropBytes(shell) - base, "the base", base, 0.015);
  }

  /** It takes minutes, since every log is really published. */
  static void idlePoll(Bench bench) throws Exception {
    Orders small = bench.withRows(10).orders();
    TestDatabase target = bench.database(Engine.POSTGRESQL);
    Shell shell = bench.shell();
    writeJobs(shell, small.kept(), target);
    String reader = Files.readString(shell.folder().resolve("reader.yaml"));
    shell.write("reader.yaml", reader.replace("[orders]", "{orders: {capture: snapshot}}"));
    shell.write(
        "eager.yaml", Files.readString(shell.folder().resolve("reader.yaml")) + "\nevery: 1ms");
    Bench.Trial poll = () -> shell.rowferry("run", "writer.yaml");
    for (int log = 0; log < SHORT_FEED_LOGS; log++) {
      shell.rowferry("run", "reader.yaml");
    }
    poll.run();
    Timing few = bench.median(poll);

    int logs = Math.max(2 * SHORT_FEED_LOGS, bench.rows() / ROWS_PER_LOG);
    Path last = shell.folder().resolve("drop/orders/log/%020d.manifest".formatted(logs));
    Process eager = shell.startRowferry("eager.log", "run", "eager.yaml", "--follow");
    while (!Files.exists(last)) {
      if (eager.waitFor(100, TimeUnit.MILLISECONDS)) {
        throw new IOException(Files.readString(shell.folder().resolve("eager.log")));
      }
    }
    eager.destroy();
    eager.waitFor();
    poll.run();
    Timing many = bench.median(poll);
    small.checkEqualsKept(target);
    bench.report(
        "feed-poll-" + logs, many, new Yardstick("a poll of ten logs", few.seconds()), 1.1);
  }

  private static void writeJobs(Shell shell, TestDatabase source, TestDatabase target)
      throws IOException {
    String connections =
        "connections: {source: {url: '%s'}, target: {url: '%s'}, drop: {url: 'file:drop'}}\n"
            .formatted(source.url(), target.url());
    shell.write(
        "reader.yaml",
        connections
            + "source: {connection: source, tables: [orders]}\npublish: {drop: drop, feed: orders}");
    shell.write(
        "writer.yaml",
        connections
            + "subscribe: {drop: drop, feed: orders}\ntargets: [{connection: target, create: key}]");
  }

  private static long dropBytes(Shell shell) throws IOException {
    try (Stream<Path> files = Files.walk(shell.folder().resolve("drop"))) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
