package dev.rowferry.cli;

import dev.rowferry.agent.link.AssignedJob;
import dev.rowferry.agent.link.Work;
import dev.rowferry.proto.Home;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that a command may take from its process, so that a test can run one inside its own.
 *
 * @param out for results
 * @param err for progress and errors
 * @param order what an agent was asked to do, if the command runs on one
 */
public record Invocation(
    Map<String, String> environment,
    Path workingFolder,
    BufferedReader in,
    PrintWriter out,
    PrintWriter err,
    Display display,
    Work.@Nullable Order order) {
  public Invocation(
      Map<String, String> environment,
      Path workingFolder,
      BufferedReader in,
      PrintWriter out,
      PrintWriter err,
      Display display) {
    this(environment, workingFolder, in, out, err, display, null);
  }

  /** Whether standard error can redraw a line. */
  public enum Display {
    TERMINAL,
    PLAIN
  }

  /** A path that the user typed. */
  public Path resolve(Path path) {
    return workingFolder.resolve(path).normalize();
  }

  /** The controller's job that the command is about, if it runs on an agent. */
  Optional<AssignedJob> assigned() {
    return Optional.ofNullable(order).map(Work.Order::job);
  }

  public Home home() {
    return Home.of(environment);
  }
}
