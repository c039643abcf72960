package dev.rowferry.cli.fleet;

import static dev.rowferry.cli.fleet.Site.eventually;
import static dev.rowferry.cli.fleet.Site.sql;
import static dev.rowferry.cli.fleet.Site.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three network namespaces: each agent has a wire to the controller, and to nothing else. */
class SeparateNetworksTest {
  private static final String PREFIX = "rowferry-" + ProcessHandle.current().pid() + "-";
  private static final String CONTROLLER = "10.77.0.1";

  @TempDir Path folder;

  private static boolean succeeds(String command) throws InterruptedException {
    try {
      return new ProcessBuilder(command.replace("@", PREFIX).split(" "))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor()
          == 0;
    } catch (IOException e) {
      return false;
    }
  }

  private static void ip(String... commands) throws InterruptedException {
    for (String command : commands) {
      assertThat(succeeds("ip " + command)).as(command).isTrue();
    }
  }

  private static void wire(String agent, int number) throws InterruptedException {
    ip(
        "netns add @" + agent,
        "-n @" + agent + " link set lo up",
        "-n @hub link add " + agent + " type veth peer name hub netns @" + agent,
        "-n @hub address add " + CONTROLLER + " peer 10.77.0." + number + " dev " + agent,
        "-n @hub link set " + agent + " up",
        "-n @" + agent + " address add 10.77.0." + number + " peer " + CONTROLLER + " dev hub",
        "-n @" + agent + " link set hub up");
  }

  private Site site(String name) {
    return new Site(folder.resolve(name), List.of("ip", "netns", "exec", PREFIX + name));
  }

  @AfterEach
  void removeNetworks() throws InterruptedException {
    for (String name : List.of("hub", "reader", "writer")) {
      succeeds("ip netns delete @" + name);
    }
  }

  @Test
  void replicationGoesOnWhenTheControllerIsCutOff() throws InterruptedException {
    assumeTrue(succeeds("ip netns add @hub"), "network namespaces need root and iproute2");
    ip("-n @hub link set lo up");
    wire("reader", 2);
    wire("writer", 3);
    Path source = Site.source(folder.resolve("source.db"));
    Path target = folder.resolve("target.db");
    String drop = "url: 'file:" + folder.resolve("drop") + "'";
    try (Site hub = site("hub");
        Site reader = site("reader");
        Site writer = site("writer")) {
      hub.start(
          "is listening",
          "controller",
          "start",
          "--listen",
          "0.0.0.0:7433",
          "--advertise",
          CONTROLLER + ":7433");
      reader
          .connections(
              "shop: sqlite:" + source, "drop: {" + drop + ", write: true, recipients: fleet}")
          .join(hub.process("agent", "invite", "reader").await().succeeds().out());
      writer
          .connections(
              "reports: {url: 'sqlite:" + target + "', write: true}",
              "drop: {" + drop + ", publishers: fleet}")
          .join(hub.process("agent", "invite", "writer").await().succeeds().out());
      hub.cli.write(
          "out.yaml", "{agent: reader, every: 1s, source: shop, publish: {drop: drop, feed: f}}");
      hub.cli.write(
          "in.yaml",
          "{agent: writer, every: 1s, subscribe: {drop: drop, feed: f}, targets: reports}");
      hub.process("job", "apply", "out.yaml", "in.yaml").await().succeeds();
      eventually(() -> assertThat(values(target)).containsExactly("one", "two"));

      assertThat(
              List.of(
                  succeeds("ip -n @reader route get 10.77.0.3"),
                  succeeds("ip -n @writer route get 10.77.0.2")))
          .containsOnly(false);
      assertThat(listeningSockets(hub)).isEqualTo(1);
      assertThat(listeningSockets(reader) + listeningSockets(writer)).isZero();

      // No packet says that the wires are gone, so only the agents' pings can find out.
      ip("-n @hub link set reader down", "-n @hub link set writer down");
      sql(source, "UPDATE t SET v = 'changed' WHERE id = 1");
      eventually(() -> assertThat(values(target)).containsExactly("changed", "two"));
      eventually(
          () ->
              assertThat(hub.log())
                  .contains("Agent reader disconnected", "Agent writer disconnected"));
      eventually(() -> assertThat(writer.log()).contains("Cannot reach the controller"));

      ip("-n @hub link set reader up", "-n @hub link set writer up");
      eventually(
          () ->
              assertThat(
                      hub.process("job", "history", "in", "--limit", "200", "--json")
                          .await()
                          .json()
                          .get("runs"))
                  .anyMatch(run -> run.get("upserted").asInt() == 1));
    }
  }

  private static long listeningSockets(Site site) {
    Path tables = Path.of("/proc", Long.toString(site.service().process().pid()), "net");
    return Stream.of("tcp", "tcp6")
        .map(tables::resolve)
        .filter(Files::exists)
        .flatMap(table -> Site.read(table).lines())
        .filter(line -> line.matches("\\s*\\S+ \\S+ \\S+ 0A .*"))
        .count();
  }
}
