package dev.rowferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A user at a shell, with a working folder and a Rowferry home inside it. */
public final class Cli {
  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();

  public Cli(Path folder) {
    this.folder = folder;
    environment.put("ROWFERRY_HOME", home().toString());
  }

  public Path home() {
    return folder.resolve("home");
  }

  public Cli env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Writes a file in the working folder, such as {@code job.yaml} or {@code home/x}. */
  public Path write(String name, String text) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command in this process. */
  public Result run(String... arguments) {
    return runWithInput("", arguments);
  }

  public Result runWithInput(String input, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        Main.run(
            List.of(arguments),
            new Invocation(
                Map.copyOf(environment),
                folder,
                new BufferedReader(new StringReader(input)),
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                Invocation.Display.PLAIN));
    return new Result(code, out.toString(), err.toString());
  }

  /** Starts a command in a JVM of its own with a 256 MB heap, for tests that kill it. */
  public Running start(String... arguments) {
    return start(java(), arguments);
  }

  /** The program that {@link #start(String...)} runs. */
  public static List<String> java() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return List.of(
        java,
        "-Xmx256m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        System.getProperty("java.class.path"),
        Main.class.getName());
  }

  /** Starts any program, such as the launcher, in this folder and environment. */
  public Running start(List<String> program, String... arguments) {
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of(arguments));
    try {
      Path out = Files.createTempFile(folder, "out", ".txt");
      Path err = Files.createTempFile(folder, "err", ".txt");
      ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
      builder.environment().putAll(environment);
      return new Running(
          builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closing it kills the process, as {@code kill -9} does. */
  public record Running(Process process, Path outFile, Path errFile) implements AutoCloseable {
    public Result await() {
      try {
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
          close();
          throw new AssertionError("Still running: " + Files.readString(errFile));
        }
        return new Result(
            process.exitValue(), Files.readString(outFile), Files.readString(errFile));
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void close() {
      process.destroyForcibly().onExit().join();
    }
  }

  public record Result(int code, String out, String err) {
    public Result succeeds() {
      assertThat(code).as("%s", this).isZero();
      return this;
    }

    /** Checks the exit code, that the message has these words, and that it is no stack trace. */
    public Result fails(int expectedCode, String... words) {
      assertThat(code).as("%s", this).isEqualTo(expectedCode);
      assertThat(err).doesNotContain("\tat ", "a fault of its own");
      for (String word : words) {
        assertThat(err).contains(word);
      }
      return this;
    }

    public JsonNode json() {
      try {
        return new ObjectMapper().readTree(out);
      } catch (IOException e) {
        throw new AssertionError("Not JSON: " + this, e);
      }
    }
  }
}
