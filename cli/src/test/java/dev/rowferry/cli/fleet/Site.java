package dev.rowferry.cli.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowferry.cli.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One machine of a fleet: a home, and a controller or an agent in a process of its own. */
public final class Site implements AutoCloseable {
  final Cli cli;
  final Path folder;
  private final List<String> prefix;
  private final List<Path> logs = new ArrayList<>();
  private Cli.Running service;

  Site(Path folder) {
    this(folder, List.of());
  }

  /** Its processes start through the prefix, such as {@code ip netns exec NAME}. */
  Site(Path folder, List<String> prefix) {
    this.folder = folder;
    this.prefix = prefix;
    this.cli = new Cli(folder);
    cli.write("home/connections.yaml", "");
  }

  Site connections(String... lines) {
    cli.write("home/connections.yaml", "connections:\n  " + String.join("\n  ", lines) + "\n");
    return this;
  }

  Cli.Running process(String... arguments) {
    return cli.start(Stream.concat(prefix.stream(), Cli.java().stream()).toList(), arguments);
  }

  Site start(String ready, String... arguments) {
    service = process(arguments);
    logs.add(service.errFile());
    eventually(() -> assertThat(read(service.errFile())).contains(ready));
    return this;
  }

  Site startController(String address) {
    return start("is listening", "controller", "start", "--listen", address);
  }

  Site join(String invitation) {
    return start("Connected to the controller", "agent", "start", "--join", invitation);
  }

  String invite(String... arguments) {
    return cli.run(
            Stream.concat(Stream.of("agent", "invite"), Stream.of(arguments))
                .toArray(String[]::new))
        .succeeds()
        .out()
        .strip();
  }

  Cli.Result apply(String name, String text) {
    return cli.run("job", "apply", cli.write("jobs/" + name + ".yaml", text).toString());
  }

  JsonNode job(String name) {
    return cli.run("job", "show", name, "--json").succeeds().json();
  }

  JsonNode runs(String name) {
    return cli.run("job", "history", name, "--limit", "200", "--json")
        .succeeds()
        .json()
        .get("runs");
  }

  Cli.Running service() {
    return service;
  }

  String log() {
    return logs.stream().map(Site::read).collect(Collectors.joining());
  }

  /** As {@code kill -9} does. */
  void kill() {
    if (service != null) {
      service.close();
    }
  }

  @Override
  public void close() {
    kill();
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }

  /** Runs statements on a SQLite file, and returns the first column of the last one's rows. */
  public static List<String> sql(Path file, String... statements) {
    List<String> values = new ArrayList<>();
    try (var connection =
            DriverManager.getConnection("jdbc:sqlite:" + file + "?busy_timeout=20000");
        var statement = connection.createStatement()) {
      for (String sql : statements) {
        if (statement.execute(sql)) {
          try (var rows = statement.getResultSet()) {
            while (rows.next()) {
              values.add(rows.getString(1));
            }
          }
        }
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return values;
  }

  /** A database with the table {@code t}, of two rows. */
  public static Path source(Path file) {
    sql(
        file,
        "CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT)",
        "INSERT INTO t VALUES (1, 'one'), (2, 'two')");
    return file;
  }

  static List<String> values(Path file) {
    return sql(file, "SELECT v FROM t ORDER BY id");
  }

  /** Repeats the checks until they pass, for up to a minute. */
  public static void eventually(Runnable checks) {
    Instant deadline = Instant.now().plusSeconds(60);
    while (true) {
      try {
        checks.run();
        return;
      } catch (AssertionError e) {
        if (Instant.now().isAfter(deadline)) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
  }
}
