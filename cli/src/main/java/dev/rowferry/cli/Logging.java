package dev.rowferry.cli;

import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes log lines and failures to the standard error of the command that this thread serves. It
 * knows nothing of Logback, which starts only if something logs.
 */
final class Logging {
  enum Format {
    TEXT,
    JSON
  }

  enum Severity {
    DEBUG,
    INFO,
    WARNING,
    ERROR
  }

  private static final InheritableThreadLocal<@Nullable Logging> CURRENT =
      new InheritableThreadLocal<>();

  private final Root root;
  private final @Nullable Consumer<Failure> remote;
  private volatile boolean service;

  private Logging(Root root, @Nullable Consumer<Failure> remote) {
    this.root = root;
    this.remote = remote;
  }

  static void begin(Root root) {
    CURRENT.set(new Logging(root, null));
  }

  /**
   * For a command that an agent runs. Log lines may hold keys and values, so they stay in the
   * agent's own log; {@code remote} hears of failures, and must leave out their detail.
   */
  static void beginRemote(Consumer<Failure> remote) {
    Logging agent = requireNonNull(CURRENT.get());
    Logging command = new Logging(agent.root, remote);
    command.service = agent.service;
    CURRENT.set(command);
  }

  /** Whether this command's output leaves the machine. */
  static boolean isRemote() {
    Logging current = CURRENT.get();
    return current != null && current.remote != null;
  }

  /** For a command that stays up: it also logs what goes well, and each line has its time. */
  static void asService() {
    Logging current = CURRENT.get();
    if (current != null) {
      current.service = true;
    }
  }

  /** Some drivers log through java.util.logging, and quote URLs with their passwords. */
  static void silenceDrivers() {
    System.setProperty("java.util.logging.config.class", Object.class.getName());
  }

  static boolean verbose() {
    Logging current = CURRENT.get();
    return current != null && current.root.verbose;
  }

  static void failure(Failure failure, Throwable thrown) {
    log(Severity.ERROR, "rowferry", String.valueOf(failure.getMessage()), thrown);
    Logging current = CURRENT.get();
    if (current != null && current.remote != null) {
      current.remote.accept(failure);
    }
  }

  static void log(Severity severity, String logger, String message, @Nullable Throwable thrown) {
    Logging current = CURRENT.get();
    if (current != null) {
      current.write(severity, logger, message, thrown);
    }
  }

  private void write(Severity severity, String logger, String message, @Nullable Throwable thrown) {
    if (severity.compareTo(service ? Severity.INFO : Severity.WARNING) < 0 && !root.verbose) {
      return;
    }
    Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    String text = Failures.withoutSecrets(message);
    String trace = root.verbose && thrown != null ? trace(thrown) : null;
    PrintWriter err = root.invocation().err();
    if (root.logFormat == Format.JSON) {
      err.println(
          Json.text(
              Json.object(
                  "time", time, "level", severity, "logger", logger, "message", text, "trace",
                  trace)));
      return;
    }
    boolean terminal = root.invocation().display() == Invocation.Display.TERMINAL;
    err.println(
        (terminal ? ProgressDisplay.ERASE_LINE : "")
            + (service || root.verbose ? time + " " : "")
            + Names.of(severity)
            + ": "
            + String.join("\n  ", text.lines().map(Table::printable).toList())
            + (trace == null ? "" : "\n" + trace));
  }

  private static String trace(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return Failures.withoutSecrets(trace.toString());
  }
}
