package dev.rowferry.cli;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.store.crypto.Keyring;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;

/** The demo's shop publishes to a folder, and two partners with homes of their own subscribe. */
record DemoFeed(Path folder, Invocation invocation) {
  private static final List<String> PARTNERS = List.of("courier", "auditor");

  private static final String READER =
      """
      connections:
        shop: {url: "sqlite:shop.db"}
        drop: {url: "file:drop", recipients: [%s]}
      source: {connection: shop}
      publish: {drop: drop, feed: shop}
      """;

  private static final String WRITER =
      """
      connections:
        drop: {url: "file:drop", publishers: [%s]}
        copy: {url: "sqlite:%s.db"}
      subscribe: {drop: drop, feed: shop}
      targets: [{connection: copy}]
      """;

  void show(DemoShop shop) throws IOException, SQLException {
    PrintWriter out = invocation.out();
    String keys = PARTNERS.stream().map(this::key).collect(joining(", "));
    Files.writeString(folder.resolve("publisher.yaml"), READER.formatted(keys));
    for (String partner : PARTNERS) {
      Files.writeString(
          folder.resolve(partner + ".yaml"), WRITER.formatted(key("publisher"), partner));
    }

    out.println("The shop publishes a base, signed and encrypted: " + run("publisher"));
    out.println("The courier's writer applies it: " + run("courier"));
    shop.shipAnother();
    out.println("One more order ships, and the shop publishes that: " + run("publisher"));
    out.println("The courier's writer applies it: " + run("courier"));
    out.println("The auditor joins late, and applies both logs as one: " + run("auditor"));
    for (String partner : PARTNERS) {
      long rows = shop.checkEqualTo(folder.resolve(partner + ".db"));
      out.printf("The %s holds the same %s rows as the shop.%n", partner, Table.count(rows));
    }
  }

  private String run(String party) {
    try (Engine engine = new Engine(home(party), Clock.systemUTC())) {
      Job job = JobParser.parse(folder.resolve(party + ".yaml"));
      RunReport report = engine.run(job, RunOptions.DEFAULT, Progress.SILENT);
      return "log %d, %s upserted.".formatted(report.sequence(), Table.count(report.upserted()));
    }
  }

  private String key(String party) {
    return new Keyring(home(party).path()).current().publicKey().toString();
  }

  private Home home(String party) {
    return Home.at(folder.resolve(party + "-home"));
  }
}
