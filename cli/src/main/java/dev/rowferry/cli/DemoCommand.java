package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "See it work on embedded databases, with nothing to set up.")
final class DemoCommand extends Subcommand {
  private static final String JOB =
      """
      name: shop-copy
      connections:
        shop: {url: "sqlite:shop.db"}
        reports: {url: "sqlite:reports.db"}
      source: {connection: shop}
      targets: [{connection: reports}]
      """;

  @Option(
      names = "--console",
      description = "Stay up until Ctrl-C, and print a link to the web console.")
  boolean console;

  private final CompletableFuture<Boolean> tidied = new CompletableFuture<>();

  @Override
  ExitCode run() throws IOException, SQLException, InterruptedException {
    Path folder = Files.createTempDirectory("rowferry-demo");
    try (Engine engine = new Engine(Home.at(folder.resolve("home")), Clock.systemUTC())) {
      show(folder, engine);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
      tidied.complete(true);
    }
    return ExitCode.DONE;
  }

  private void show(Path folder, Engine engine)
      throws IOException, SQLException, InterruptedException {
    DemoShop shop = DemoShop.create(folder.resolve("shop.db"));
    Job job = JobParser.parse(Files.writeString(folder.resolve("shop-copy.yaml"), JOB));
    WatchedRun watched = new WatchedRun(invocation(), new JsonOption());

    out()
        .println(
            "A shop keeps customers and orders in one database. This job copies them to another:\n");
    out().print(JOB.indent(4));
    out().println("\n1. The first run creates the tables and loads them.\n");
    watched.run(engine, job, RunOptions.DEFAULT);

    out()
        .println(
            "\n2. The shop gains a customer, ships three orders and deletes two. Only those move.\n");
    shop.change();
    watched.run(engine, job, RunOptions.DEFAULT);

    out().println("\n3. With nothing changed, nothing moves.\n");
    watched.run(engine, job, RunOptions.DEFAULT);

    out()
        .printf(
            "%nCompared in SQL, both databases hold the same %s rows.%n",
            Table.count(shop.checkEqualTo(folder.resolve("reports.db"))));

    out()
        .println(
            "\n4. Two other companies get the same rows through a drop, sharing only public keys.\n");
    new DemoFeed(folder, invocation()).show(shop);

    out()
        .println(
            "\n5. A controller and two agents start. One agent reads the shop, and the other loads two databases.\n");
    try (DemoFleet fleet = new DemoFleet(folder, invocation())) {
      fleet.show(shop);
      if (console) {
        stayUp(fleet);
      }
    }
    out().println("\nTry your own: rowferry sync --from URL --to URL");
  }

  private void stayUp(DemoFleet fleet) throws InterruptedException {
    CountDownLatch stopped = new CountDownLatch(1);
    Runnable stop =
        () -> {
          stopped.countDown();
          // The process ends when this returns, and the folder is to go first.
          tidied.completeOnTimeout(false, 30, TimeUnit.SECONDS).join();
        };
    try (OnShutdown onShutdown = new OnShutdown(stop)) {
      out().println("\n6. The fleet stays up until Ctrl-C. Open this link to see it.\n");
      fleet.printConsoleLink();
      out().flush();
      stopped.await();
    }
  }
}
