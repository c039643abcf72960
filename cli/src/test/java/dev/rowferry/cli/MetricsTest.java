package dev.rowferry.cli;

import static dev.rowferry.cli.fleet.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.link.Agent;
import dev.rowferry.cli.fleet.Site;
import dev.rowferry.cli.metrics.PrometheusMonitor;
import dev.rowferry.controller.Controller;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.enrol.Invitation;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
  private static final Address FREE_PORT = new Address("127.0.0.1", 0);
  private static final Clock CLOCK = Clock.systemUTC();
  private static final Clock HOUR_AHEAD = Clock.offset(CLOCK, Duration.ofHours(1));

  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

  @Test
  void controllerAndAgentShowTheSameRunsWithoutKeysOrValues(@TempDir Path folder) throws Exception {
    Path source = Site.source(folder.resolve("from.db"));
    Cli hub = new Cli(folder.resolve("hub"));
    hub.write(
        "copy.yaml",
        "agent: shop\nretries: 0\nsource: {connection: from, tables: [t]}\ntargets: to\n");
    Cli shop = new Cli(folder.resolve("shop"));
    shop.write(
        "home/connections.yaml",
        "connections: {from: 'sqlite:%s', to: {url: 'sqlite:to.db', write: true}}"
            .formatted(source));

    try (PrometheusMonitor ofHub = new PrometheusMonitor(FREE_PORT, HOUR_AHEAD);
        PrometheusMonitor ofShop = new PrometheusMonitor(FREE_PORT, HOUR_AHEAD);
        Controller controller =
            Controller.start(Home.at(hub.home()), Controller.Settings.LOOPBACK, CLOCK)) {
      assertThatThrownBy(() -> new PrometheusMonitor(ofHub.address(), CLOCK))
          .hasMessageContaining("--metrics");
      assertThat(get(ofHub, "/health/ready").statusCode()).isEqualTo(503);
      ofHub.watch(controller);
      assertThat(get(ofHub, "/health/ready").statusCode()).isEqualTo(200);
      assertThat(get(ofHub, "/").statusCode()).isEqualTo(404);

      try (Agent agent = join(shop, hub.run("agent", "invite", "shop").succeeds().out())) {
        ofShop.watch(agent, Home.at(shop.home()));
        eventually(() -> assertThat(get(ofShop, "/health/ready").statusCode()).isEqualTo(200));
        hub.run("job", "apply", "copy.yaml").succeeds();
        eventually(
            () ->
                assertThat(value(ofShop, "runs_total{job_name=\"copy\",outcome=\"failed\"}"))
                    .isZero());

        hub.run("run", "copy").succeeds();
        Site.sql(source, "DELETE FROM t WHERE id = 1");
        hub.run("run", "copy").succeeds();
        Site.sql(source, "DROP TABLE t");
        assertThat(hub.run("run", "copy").code()).isNotZero();

        for (PrometheusMonitor monitor : List.of(ofHub, ofShop)) {
          eventually(
              () ->
                  assertThat(value(monitor, "duration_seconds_count{job_name=\"copy\"}"))
                      .isEqualTo(3));
          assertThat(value(monitor, "runs_total{job_name=\"copy\",outcome=\"ok\"}")).isEqualTo(2);
          assertThat(value(monitor, "runs_total{job_name=\"copy\",outcome=\"failed\"}"))
              .isEqualTo(1);
          assertThat(value(monitor, "rows_total{change=\"upserted\",job_name=\"copy\"}"))
              .isEqualTo(2);
          assertThat(value(monitor, "rows_total{change=\"deleted\",job_name=\"copy\"}"))
              .isEqualTo(1);
          // Three keys of 9 bytes, and two texts of 5 + 3.
          assertThat(value(monitor, "bytes_total{job_name=\"copy\"}")).isEqualTo(43);
          assertThat(value(monitor, "lag_seconds{job_name=\"copy\"}")).isBetween(3600.0, 3900.0);
          assertThat(
                  lines(monitor).stream()
                      .flatMap(line -> Pattern.compile("\"(.*?)\"").matcher(line).results())
                      .map(label -> label.group(1)))
              .isSubsetOf(
                  "copy", "shop", "ok", "failed", "cancelled", "failing", "upserted", "deleted");
        }
        assertThat(lines(ofHub))
            .contains(
                "rowferry_job_state{job_name=\"copy\",state=\"failing\"} 1.0",
                "rowferry_agent_connected{agent=\"shop\"} 1.0");
        String shown = get(ofHub, "/metrics").body() + get(ofShop, "/metrics").body();
        assertThat(
                Pattern.compile("rowferry_\\w+")
                    .matcher(Files.readString(Path.of("../deploy/prometheus/alerts.yaml")))
                    .results())
            .isNotEmpty()
            .allSatisfy(name -> assertThat(shown).contains(name.group()));

        hub.run("job", "delete", "copy").succeeds();
        assertThat(lines(ofHub)).noneMatch(line -> line.contains("copy"));
        eventually(
            () -> assertThat(lines(ofShop)).containsExactly("rowferry_controller_connected 1.0"));

        controller.close();
        eventually(() -> assertThat(get(ofShop, "/health/ready").statusCode()).isEqualTo(503));
        assertThat(get(ofShop, "/health/live").statusCode()).isEqualTo(200);
      }
    }
  }

  private static Agent join(Cli site, String invitation) {
    PrintWriter silent = new PrintWriter(Writer.nullWriter());
    Invocation invocation =
        new Invocation(
            Map.of("ROWFERRY_HOME", site.home().toString()),
            site.home(),
            new BufferedReader(Reader.nullReader()),
            silent,
            silent,
            Invocation.Display.PLAIN);
    return Agent.start(
        invocation.home(),
        Invitation.parse(invitation.strip()),
        new AgentWork(invocation),
        Root.versionNumber(),
        1,
        CLOCK);
  }

  private double value(PrometheusMonitor monitor, String series) {
    String start = "rowferry_job_" + series + " ";
    List<String> found = lines(monitor).stream().filter(line -> line.startsWith(start)).toList();
    assertThat(found).as(series).hasSize(1);
    return Double.parseDouble(found.get(0).substring(start.length()));
  }

  private List<String> lines(PrometheusMonitor monitor) {
    return get(monitor, "/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("rowferry_"))
        .toList();
  }

  private HttpResponse<String> get(PrometheusMonitor monitor, String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + monitor.address() + path))
            .timeout(Duration.ofSeconds(60))
            .build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }
}
