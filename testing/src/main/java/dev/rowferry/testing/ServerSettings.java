package dev.rowferry.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** What {@code testing/servers} recorded about the servers that it started. */
public final class ServerSettings {
  private ServerSettings() {}

  /** The environment variable, else the named server's setting, else the test is skipped. */
  public static String require(String server, String variable) {
    return Optional.ofNullable(System.getenv(variable))
        .or(() -> recorded("test", server, variable))
        .orElseThrow(() -> skip(server, variable));
  }

  /** The folder that holds the servers' programs and data. */
  public static Path root() {
    return Path.of(System.getenv().getOrDefault("ROWFERRY_SERVERS", "/var/tmp/rowferry-servers"));
  }

  /** A setting of one server in a set, which is {@code test} or {@code bench}. */
  public static Optional<String> recorded(String set, String server, String variable) {
    Path file = root().resolve(set).resolve(server).resolve("settings");
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      return Files.readAllLines(file).stream()
          .filter(line -> line.startsWith(variable + "="))
          .map(line -> line.substring(variable.length() + 1))
          .findFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static TestAbortedException skip(String title, String variable) {
    return new TestAbortedException(
        title + " is not running: run testing/servers start, or set " + variable);
  }
}
