package dev.rowferry.testing.bench;

import dev.rowferry.testing.Server;
import dev.rowferry.testing.ServerSettings;
import dev.rowferry.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs and times processes in one working folder, with a Rowferry home inside it. */
final class Shell implements AutoCloseable {
  private static final String LAUNCHER = Path.of("rowferry").toAbsolutePath().toString();

  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private final List<Process> background = new ArrayList<>();

  Shell(Path folder) {
    this.folder = folder;
    environment.put("ROWFERRY_HOME", folder.resolve("home").toString());
    environment.put(
        "PATH",
        ServerSettings.root().resolve("conda/bin") + File.pathSeparator + System.getenv("PATH"));
  }

  /** Without TLS, which would slow a yardstick and so flatter each ratio to it. */
  static String mysqlOptions(String prefix) {
    return ("--no-defaults --ssl-mode=DISABLED --get-server-public-key --default-character-set=utf8mb4"
            + " -h$X_HOST -P$X_PORT -u$X_USER -p$X_PASSWORD")
        .replace("$X", "$" + prefix);
  }

  Path folder() {
    return folder;
  }

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  Shell set(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  /** Sets PREFIX_URL, PREFIX_HOST and the like. */
  Shell export(String prefix, TestDatabase database) {
    Server server = database.server();
    Map.of(
            "URL", database.url(),
            "JDBC_URL", database.jdbcUrl(),
            "HOST", server.host(),
            "PORT", String.valueOf(server.port()),
            "DATABASE", database.name(),
            "USER", server.user(),
            "PASSWORD", server.password())
        .forEach((name, value) -> environment.put(prefix + "_" + name, value));
    return this;
  }

  /** Throws unless the command succeeds. */
  Timing rowferry(String... arguments) throws IOException {
    return time(Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments)).toList());
  }

  Timing run(String script) throws IOException {
    return time(List.of("bash", "-o", "pipefail", "-c", script));
  }

  /** Starts a command that stays up until this shell is closed, with its output in the file. */
  Process startRowferry(String logName, String... arguments) throws IOException {
    Process process =
        builder(Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments)).toList())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(logName).toFile())
            .start();
    background.add(process);
    return process;
  }

  /** The standard output of the last command. */
  String output() throws IOException {
    return Files.readString(folder.resolve("stdout"));
  }

  private Timing time(List<String> command) throws IOException {
    List<String> measured = new ArrayList<>(List.of("time", "-f", "%U %S %M", "-o", "usage"));
    measured.addAll(command);
    long start = System.nanoTime();
    Process process =
        builder(measured)
            .redirectOutput(folder.resolve("stdout").toFile())
            .redirectError(folder.resolve("stderr").toFile())
            .start();
    try {
      if (process.waitFor() != 0) {
        throw new IOException(command + ": " + Files.readString(folder.resolve("stderr")));
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException(command.toString());
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    String[] usage = Files.readString(folder.resolve("usage")).strip().split(" ", -1);
    return new Timing(
        seconds,
        Double.parseDouble(usage[0]) + Double.parseDouble(usage[1]),
        Long.parseLong(usage[2]) / 1024);
  }

  private ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    return builder;
  }

  @Override
  public void close() throws IOException {
    background.forEach(process -> process.destroyForcibly().onExit().join());
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
