package dev.rowferry.cli.fleet;

import static dev.rowferry.cli.fleet.Site.eventually;
import static dev.rowferry.cli.fleet.Site.sql;
import static dev.rowferry.cli.fleet.Site.values;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutageTest {
  @TempDir Path folder;

  @Test
  void anAgentCarriesOnWithoutItsControllerAcrossARestartAndReportsAfterwards() throws IOException {
    Path source = Site.source(folder.resolve("source.db"));
    Path target = folder.resolve("target.db");
    String address = Site.freeAddress();
    try (Site hub = new Site(folder.resolve("hub"));
        Site agent = new Site(folder.resolve("agent"))) {
      hub.startController(address);
      agent
          .connections("a: sqlite:" + source, "b: {url: 'sqlite:" + target + "', write: true}")
          .join(hub.invite("hq"));
      hub.apply("j", "{agent: hq, every: 1s, source: a, targets: b}").succeeds();
      eventually(() -> assertThat(values(target)).containsExactly("one", "two"));

      hub.kill();
      agent.kill();
      sql(source, "DELETE FROM t WHERE id = 1");
      String moved = Site.freeAddress();
      agent.start("Cannot reach the controller", "agent", "start", "--controller", moved);
      eventually(() -> assertThat(values(target)).containsExactly("two"));

      hub.startController(moved);
      eventually(() -> assertThat(hub.runs("j")).anyMatch(run -> run.get("deleted").asInt() == 1));
      eventually(() -> assertThat(agent.cli.home().resolve("fleet/outbox")).isEmptyDirectory());

      hub.cli.run("agent", "revoke", "hq").succeeds();
      agent.service().await().fails(1, "The agent hq has been revoked");
      assertThat(agent.process("agent", "start").await().fails(1, "revoked").err())
          .doesNotContain("Job j");
    }
  }

  @Test
  void aPoolsJobsMoveFromAMemberThatIsCutOffOrKilled() throws IOException {
    Path source = Site.source(folder.resolve("source.db"));
    Path target = folder.resolve("target.db");
    Path copy = folder.resolve("copy.db");
    String[] connections = {
      "a: sqlite:" + source,
      "b: {url: 'sqlite:" + target + "', write: true}",
      "c: {url: 'sqlite:" + copy + "', write: true}",
      "drop: {url: 'file:"
          + folder.resolve("drop")
          + "', write: true, recipients: fleet, publishers: fleet}"
    };
    String address = Site.freeAddress();
    try (Site hub = new Site(folder.resolve("hub"));
        Site first = new Site(folder.resolve("first"));
        Site second = new Site(folder.resolve("second"));
        TunnelProxy proxy = new TunnelProxy(address)) {
      hub.startController(address);
      first.cli.env("HTTPS_PROXY", proxy.url()).env("NO_PROXY", "");
      first.connections(connections).join(hub.invite("first", "--pool", "p"));
      hub.apply("direct", "{agent: p, every: 1s, source: a, targets: b}").succeeds();
      hub.apply("reader", "{agent: p, every: 1s, source: a, publish: {drop: drop, feed: f}}")
          .succeeds();
      hub.apply("writer", "{agent: p, every: 1s, subscribe: {drop: drop, feed: f}, targets: c}")
          .succeeds();
      hub.apply(
              "masks",
              "{agent: p, source: {connection: a, tables: {t: {set: {v: mask_name(v)}}}}, targets: b}")
          .succeeds();
      hub.cli.run("run", "masks").fails(2, "`mask_secret`");
      second.connections(connections).join(hub.invite("second", "--pool", "p"));
      Runnable converged =
          () -> assertThat(List.of(values(target), values(copy))).containsOnly(values(source));
      eventually(converged);

      proxy.cut();
      for (String job : List.of("direct", "reader")) {
        eventually(
            () ->
                assertThat(hub.runs(job))
                    .anyMatch(
                        run ->
                            run.get("agent").asText().equals("second")
                                && run.get("status").asText().equals("ok")));
        hub.cli.run("job", "pause", job).succeeds();
        eventually(() -> assertThat(hub.job(job).get("state").asText()).isEqualTo("paused"));
      }
      // Only the member that is cut off still tries to read, and it has a change to write.
      sql(source, "INSERT INTO t VALUES (3, 'three')");
      int seen = first.log().length();
      eventually(
          () ->
              assertThat(first.log().substring(seen))
                  .containsPattern("(?s)(direct: error.*){2}")
                  .containsPattern("(?s)(reader: error.*){2}"));
      proxy.mend();
      eventually(
          () ->
              assertThat(first.log())
                  .contains(
                      "Job direct is no longer assigned here",
                      "Job reader is no longer assigned here"));
      assertThat(List.of(values(target), values(copy))).containsOnly(List.of("one", "two"));

      hub.cli.run("job", "resume", "direct").succeeds();
      hub.cli.run("job", "resume", "reader").succeeds();
      eventually(converged);
      second.kill();
      sql(source, "INSERT INTO t VALUES (4, 'four')", "DELETE FROM t WHERE id = 1");
      eventually(converged);
      assertThat(hub.job("direct").get("agent").asText()).isEqualTo("first");
    }
  }
}
