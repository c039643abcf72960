package dev.rowferry.cli.fleet;

import static dev.rowferry.cli.fleet.Site.eventually;
import static dev.rowferry.cli.fleet.Site.sql;
import static dev.rowferry.cli.fleet.Site.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.rowferry.cli.Cli;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One controller and one agent, each in its own process, shared by tests with their own jobs. */
class CommandsByNameTest {
  @TempDir static Path folder;
  private static Site hub;
  private static Site agent;
  private static final List<String> CONNECTIONS = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    hub = new Site(folder.resolve("hub")).startController(Site.freeAddress());
    agent = new Site(folder.resolve("agent")).join(hub.invite("hq"));
  }

  @AfterAll
  static void stop() {
    agent.close();
    hub.close();
  }

  private static void connect(String name, String definition) {
    CONNECTIONS.add(name + ": {" + definition + "}");
    agent.connections(CONNECTIONS.toArray(String[]::new));
    eventually(
        () -> assertThat(hub.cli.run("agent", "list", "--json").out()).contains('"' + name + '"'));
  }

  private static Path file(String name) {
    return folder.resolve(name + ".db");
  }

  /** Defines NAME_in and NAME_out, and returns a job from one to the other. */
  private static String databases(String name, String sourceKeys) {
    CONNECTIONS.add(
        name + "_in: {url: 'sqlite:" + Site.source(file(name + "_in")) + "', " + sourceKeys + "}");
    connect(name + "_out", "url: 'sqlite:" + file(name + "_out") + "', write: true");
    return "agent: hq\nsource: " + name + "_in\ntargets: " + name + "_out\n";
  }

  @Test
  void deletingAJobTellsOfTheSlotThatItLeaves() {
    String job =
        databases("slot", "preview: true")
            .replace(
                "source: slot_in",
                "source: {connection: slot_in, tables: {'*': {capture: logical}}}");
    hub.apply("slot", job).succeeds();
    assertThat(hub.cli.run("job", "delete", "slot").succeeds().err()).contains("replication slot");
  }

  @Test
  void aCommandByNamePrintsWhatItPrintsLocally() {
    String job = databases("same", "preview: true");
    hub.apply("same", job).succeeds();
    Site local =
        new Site(folder.resolve("local"))
            .connections(
                "same_in: sqlite:" + file("same_in"),
                "same_out: {url: 'sqlite:" + file("local") + "', write: true}");
    local.cli.write("same.yaml", job);

    for (String command :
        List.of(
            "preview JOB",
            "preview JOB --rows 1 --json",
            "ddl JOB",
            "ddl JOB --dialect oracle",
            "run JOB --dry-run --json",
            "run JOB --json",
            "schema same_in --json",
            "connection test same_in")) {
      assertThat(hub.cli.run(command.replace("JOB", "same").split(" ")).succeeds().out())
          .as(command)
          .isNotBlank()
          .isEqualTo(
              local.cli.run(command.replace("JOB", "same.yaml").split(" ")).succeeds().out());
    }
    assertThat(values(file("same_out"))).containsExactly("one", "two");
    assertThat(hub.runs("same")).hasSize(1);
    assertThat(hub.runs("same").at("/0/upserted").asInt()).isEqualTo(2);
    assertThat(hub.runs("same").at("/0/by").asText()).isEqualTo("admin");

    assertThat(hub.cli.run("status", "same").succeeds().out()).containsPattern("same_out +1 +0");
    assertThat(hub.cli.run("status").out()).containsPattern("same +ok");

    assertThat(hub.cli.run("audit").out()).containsPattern("admin +run +same");
    hub.cli.run("run", "smae").fails(2, "The nearest is `same`");
  }

  @Test
  void theAgentKeepsRowsAndOtherDatabasesToItself() {
    hub.apply("closed", databases("closed", "")).succeeds();
    assertThat(hub.cli.run("preview", "closed").fails(2, "preview: true").out()).isEmpty();
    hub.cli.run("schema", "sqlite:" + file("closed_in"), "--agent", "hq").fails(2, "no URL");
    hub.apply("back", "{agent: hq, source: closed_out, targets: closed_in}").fails(2, "read-only");
    hub.apply("inline", "{agent: hq, source: a, targets: closed_out, connections: {a: 'sqlite:x'}}")
        .fails(2, "`connections` is not allowed");

    // The controller lets this one pass, since it cannot know the connection yet.
    hub.apply("later", "{agent: hq, source: closed_in, targets: later}").succeeds();
    connect("later", "url: 'sqlite:" + file("later") + "'");
    hub.cli.run("run", "later").fails(2, "`later` is read-only");
    eventually(() -> assertThat(hub.job("later").get("state").asText()).isEqualTo("refused"));
    assertThat(file("later")).doesNotExist();
  }

  @Test
  void aViewerLooksButDoesNotRun() {
    hub.apply("seen", databases("seen", "")).succeeds();
    String invitation =
        hub.cli.run("user", "invite", "vic", "--role", "viewer").succeeds().out().strip();
    Cli viewer = new Site(folder.resolve("viewer")).cli;
    viewer.run("job", "list").fails(2, "not logged in");
    viewer.run("login", invitation).succeeds();
    viewer.run("login", invitation).fails(1, "already been used");
    assertThat(viewer.run("job", "list").succeeds().out()).contains("seen");
    viewer.run("run", "seen").fails(1, "vic has the role viewer");
    hub.cli.run("user", "revoke", "vic").succeeds();
    viewer.run("job", "list").fails(1, "revoked");
  }

  @Test
  void eachVersionWaitsForApprovalOnTheAgentsMachine() {
    String job = databases("held", "approve: true") + "every: 1h\n";
    hub.apply("held", job).succeeds();
    hub.cli.run("run", "held").fails(1, "waits for approval");
    agent.cli.run("job", "approve", "held", "--fingerprint", "00").fails(1, "fingerprint");
    assertThat(hub.job("held").get("state").asText()).isEqualTo("held");
    assertThat(file("held_out")).doesNotExist();

    assertThat(agent.cli.run("job", "approve", "held").succeeds().err()).contains(job);
    eventually(() -> assertThat(values(file("held_out"))).containsExactly("one", "two"));
    hub.apply("held", job + "description: changed").succeeds();
    hub.cli.run("run", "held").fails(1, "waits for approval");
  }

  @Test
  void aJobRunsAfterAnotherHasChangedSomething() {
    hub.apply("first", databases("first", "")).succeeds();
    hub.apply("second", databases("second", "") + "after: {job: first, when: changed}").succeeds();
    hub.cli.run("run", "first").succeeds();
    eventually(() -> assertThat(hub.runs("second")).hasSize(1));
    assertThat(values(file("second_out"))).containsExactly("one", "two");
  }

  @Test
  void aWriterReplaysByName() {
    databases("fed", "");
    connect("drop", "url: 'file:" + folder.resolve("drop") + "', write: true");
    hub.apply("out", "{agent: hq, source: fed_in, publish: {drop: drop, feed: f}}").succeeds();
    hub.apply(
            "in", "{agent: hq, after: nothing, subscribe: {drop: drop, feed: f}, targets: fed_out}")
        .succeeds();
    hub.cli.run("run", "out").succeeds();
    sql(file("fed_in"), "UPDATE t SET v = 'new' WHERE id = 1");
    hub.cli.run("run", "out").succeeds();
    hub.cli.run("run", "in").succeeds();
    assertThat(values(file("fed_out"))).containsExactly("new", "two");

    hub.cli.run("replay", "in", "--from", "1", "--to", "1").succeeds();
    assertThat(values(file("fed_out"))).containsExactly("one", "two");
    assertThat(hub.runs("in").at("/0/sequence").asInt()).isEqualTo(1);
    hub.cli.run("run", "in", "--follow").fails(2, "job logs");
  }

  @Test
  void aRunCanBeFollowedAndCancelledWhileItsQueryIsBlocked() throws Exception {
    try (TestDatabase source = TestDatabase.create(Engine.POSTGRESQL)) {
      connect("slow_in", "url: '" + source.url() + "'");
      connect("slow_out", "url: 'sqlite:" + file("slow_out") + "', write: true");
      hub.apply(
              "slow",
              "{agent: hq, every: 1h, targets: slow_out, source: {connection: slow_in, tables: {t: {key: id, query: SELECT 1 AS id FROM pg_sleep(100)}}}}")
          .succeeds();
      try (Cli.Running logs = hub.process("job", "logs", "slow", "--follow")) {
        eventually(() -> assertThat(Site.read(logs.outFile())).contains("Started by schedule"));
        hub.cli.run("job", "cancel", "slow").succeeds();
        eventually(
            () -> assertThat(hub.runs("slow").at("/0/status").asText()).isEqualTo("cancelled"));
        eventually(() -> assertThat(Site.read(logs.outFile())).contains("error: "));
      }
    }
  }

  @Test
  void aFailedRowLeavesNoValueOrPasswordWithTheControllerOrAWebhook() throws Exception {
    List<String> calls = new CopyOnWriteArrayList<>();
    HttpServer webhook =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    webhook.createContext(
        "/",
        exchange -> {
          calls.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    webhook.start();
    try (TestDatabase target = TestDatabase.create(Engine.POSTGRESQL)) {
      sql(
          file("leak"),
          "CREATE TABLE t (id TEXT PRIMARY KEY, v TEXT)",
          "INSERT INTO t VALUES ('key-canary', 'value-canary')");
      target.execute(
          "CREATE TABLE t (id text PRIMARY KEY, v text CONSTRAINT short CHECK (length(v) < 5))");
      connect("leak_in", "url: 'sqlite:" + file("leak") + "'");
      connect("leak_out", "url: '" + target.url() + "', write: true");
      connect(
          "oncall", "url: 'http://127.0.0.1:" + webhook.getAddress().getPort() + "/hook-canary'");
      hub.apply("leak", "{agent: hq, source: leak_in, targets: leak_out, notify: oncall}")
          .succeeds();

      List<String> outside = new ArrayList<>();
      for (String command :
          List.of("run leak", "run leak --json", "status leak", "status leak --json")) {
        outside.add(hub.cli.run(command.split(" ")).fails(1).toString());
      }
      JsonNode job = hub.job("leak");
      assertThat(job.get("state").asText()).isEqualTo("failing");
      assertThat(hub.cli.run("job", "logs", "leak").out()).contains("error: ");
      hub.apply(
              "leak",
              "{agent: hq, source: leak_in, targets: {connection: leak_out, max_rejects: 1}}")
          .succeeds();
      outside.add(hub.cli.run("run", "leak").fails(4).toString());
      assertThat(hub.runs("leak").at("/0/rejected").asInt()).isEqualTo(1);
      hub.apply("leak", job.get("definition").asText()).succeeds();
      assertThat(agent.log()).contains("value-canary");
      try (Stream<Path> files = Files.walk(hub.folder)) {
        files.filter(Files::isRegularFile).map(Site::read).forEach(outside::add);
      }
      outside.addAll(calls);
      assertThat(outside)
          .noneMatch(text -> text.contains("canary") || text.contains(target.server().password()));

      sql(file("leak"), "UPDATE t SET v = 'ok'");
      hub.cli.run("run", "leak").succeeds();
      hub.cli.run("run", "leak").succeeds();
      assertThat(calls).hasSize(2);
      assertThat(calls.get(0)).contains("\"event\":\"failure\"");
      assertThat(calls.get(1)).contains("\"event\":\"recovery\"");
    } finally {
      webhook.stop(0);
    }
  }
}
