package dev.rowferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.failure.Failure;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.ParseResult;

/** The rowferry command. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Logging.silenceDrivers();
    Invocation invocation =
        new Invocation(
            System.getenv(),
            Path.of("").toAbsolutePath(),
            new BufferedReader(new InputStreamReader(System.in, UTF_8)),
            new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
            new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
            // Java cannot tell where standard error goes, so the launcher says.
            Boolean.getBoolean("rowferry.terminal")
                ? Invocation.Display.TERMINAL
                : Invocation.Display.PLAIN);
    // Whatever waits for a thread that died would wait for ever. Any run survives a halt.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          try {
            Logging.failure(Failures.explain(thrown), thrown);
          } finally {
            if (thrown instanceof VirtualMachineError) {
              Runtime.getRuntime().halt(ExitCode.FAILED.number());
            }
          }
        });
    System.exit(run(List.of(arguments), invocation));
  }

  /** Runs one command to its end, and returns its exit code. */
  public static int run(List<String> arguments, Invocation invocation) {
    Root root = new Root(invocation);
    Logging.begin(root);
    return run(arguments, root);
  }

  static int run(List<String> arguments, Root root) {
    Invocation invocation = root.invocation();
    try {
      CommandLine parser = Commands.parser(root, arguments::contains);
      ParseResult parsed = parser.parseArgs(arguments.toArray(String[]::new));
      if (arguments.isEmpty()) {
        parser.usage(invocation.err());
        return ExitCode.INVALID.number();
      }
      int code = new CommandLine.RunLast().execute(parsed);
      if (invocation.out().checkError()) {
        throw new Failure(
            "Standard output could not be written", "Check the file or pipe that it goes to");
      }
      return code;
    } catch (RuntimeException | Error caught) {
      Throwable thrown =
          caught instanceof ExecutionException && caught.getCause() != null
              ? caught.getCause()
              : caught;
      Failure failure = Failures.explain(thrown);
      Logging.failure(failure, thrown);
      if (arguments.contains("--json")) {
        invocation.out().println(Json.text(Failures.json(failure)));
      }
      return Failures.exitCode(failure).number();
    } finally {
      invocation.out().flush();
      invocation.err().flush();
    }
  }
}
