package dev.rowferry.cli;

import dev.rowferry.proto.Home;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;

/**
 * All that a command may take from its process, so that a test can run one inside its own.
 *
 * @param out for results
 * @param err for progress and errors
 */
public record Invocation(
    Map<String, String> environment,
    Path workingFolder,
    BufferedReader in,
    PrintWriter out,
    PrintWriter err,
    Display display) {

  /** Whether standard error can redraw a line. */
  public enum Display {
    TERMINAL,
    PLAIN
  }

  /** A path that the user typed. */
  public Path resolve(Path path) {
    return workingFolder.resolve(path).normalize();
  }

  public Home home() {
    return Home.of(environment);
  }
}
