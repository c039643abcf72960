package dev.rowferry.cli;

import dev.rowferry.agent.link.Agent;
import dev.rowferry.controller.Controller;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Invitation;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The demo's controller and two agents, in this process but over real TLS on a loopback port. */
final class DemoFleet implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Map<String, String> JOBS =
      Map.of(
          "publish-shop",
              """
          agent: shop
          source: shop
          publish: {drop: exchange, feed: shop}
          """,
          "load-reports",
              """
          agent: office
          after: {job: publish-shop, when: changed}
          subscribe: {drop: exchange, feed: shop}
          targets: reports
          """,
          "load-support",
              """
          agent: office
          after: {job: publish-shop, when: changed}
          subscribe: {drop: exchange, feed: shop}
          targets: {connection: support, only: customers}
          """);

  private final Path folder;
  private final Invocation demo;
  private final Controller controller;
  private final List<Agent> agents = new ArrayList<>();

  DemoFleet(Path folder, Invocation demo) {
    this.folder = folder;
    this.demo = demo;
    this.controller =
        Controller.start(at("controller").home(), Controller.Settings.LOOPBACK, Clock.systemUTC());
  }

  void show(DemoShop shop) throws IOException, SQLException, InterruptedException {
    Path exchange = Files.createDirectories(folder.resolve("exchange"));
    join(
        "shop",
        Map.of(
            "shop", Map.of("url", "sqlite:" + shop.file(), "preview", true),
            "exchange", Map.of("url", "file:" + exchange, "write", true, "recipients", "fleet")));
    join(
        "office",
        Map.of(
            "exchange", Map.of("url", "file:" + exchange, "publishers", "fleet"),
            "reports", Map.of("url", "sqlite:reports.db", "write", true),
            "support", Map.of("url", "sqlite:support.db", "write", true)));
    await(() -> agents.stream().allMatch(Agent::isConnected));
    for (Map.Entry<String, String> job : JOBS.entrySet()) {
      Files.writeString(folder.resolve(job.getKey() + ".yaml"), job.getValue());
    }
    type("job apply publish-shop.yaml load-reports.yaml load-support.yaml");
    type("run publish-shop");
    await(
        () ->
            ControllerCalls.call(
                    at("controller").home(),
                    dial -> dial.admin().listJobs(Nothing.getDefaultInstance()))
                .getJobsList()
                .stream()
                .allMatch(job -> job.getLastSuccessAt() != 0));
    type("job list");
    demo.out()
        .printf(
            "The office's agent applied all %s rows from an encrypted feed. None passed through the controller.%n",
            Table.count(shop.checkEqualTo(folder.resolve("office/reports.db"))));
  }

  void printConsoleLink() {
    type("console");
    demo.out()
        .println("For another link, run that with ROWFERRY_HOME=" + at("controller").home().path());
  }

  private void join(String name, Map<String, Object> connections) throws IOException {
    Home home = at(name).home();
    // JSON is YAML, and quotes any path.
    Files.writeString(
        home.path().resolve("connections.yaml"), Json.text(Map.of("connections", connections)));
    String invitation =
        ControllerCalls.call(
                at("controller").home(),
                dial ->
                    dial.admin()
                        .invite(
                            InviteRequest.newBuilder().setName(name).setRole(Role.AGENT).build()))
            .getInvitation();
    agents.add(
        Agent.start(
            home,
            Invitation.parse(invitation),
            new AgentWork(at(name)),
            Root.versionNumber(),
            1,
            Clock.systemUTC()));
  }

  private void type(String command) {
    demo.out().println("$ rowferry " + command);
    if (Main.run(List.of(command.split(" ")), new Root(at("controller"))) != 0) {
      throw new Failure("The demo's command `" + command + "` failed", "Report this fault");
    }
    demo.out().println();
  }

  private Invocation at(String home) {
    return new Invocation(
        Map.of("ROWFERRY_HOME", folder.resolve(home).toString()),
        folder,
        demo.in(),
        demo.out(),
        demo.err(),
        Invocation.Display.PLAIN);
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new Failure(
            "The demo's agents did not finish in time",
            "Run `rowferry demo --verbose`, and report what it prints");
      }
      Thread.sleep(100);
    }
  }

  @Override
  public void close() {
    agents.forEach(Agent::close);
    controller.close();
  }
}
