package dev.rowferry.cli;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever stopped a command into one message and an exit code. */
final class Failures {
  private Failures() {}

  static Failure explain(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return new Failure(
            "Rowferry ran out of memory, with a heap of %d MB"
                .formatted(Runtime.getRuntime().maxMemory() >> 20),
            "Give it more, as in ROWFERRY_JAVA_OPTS=-Xmx1g, and run the command again");
      }
    }
    if (thrown instanceof ParameterException wrong) {
      return usage(wrong);
    }
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof Failure failure) {
        return failure;
      }
    }
    if (thrown instanceof UncheckedIOException && thrown.getCause() instanceof IOException io) {
      return file(io);
    }
    if (thrown instanceof IOException io) {
      return file(io);
    }
    if (thrown instanceof InterruptedException) {
      return new Failure("The command was interrupted", "Run it again");
    }
    return new Failure(
        "Rowferry met a fault of its own",
        "Run the command again with --verbose, and report what it prints",
        thrown.toString(),
        thrown);
  }

  static ExitCode exitCode(Failure failure) {
    return failure instanceof InvalidInput ? ExitCode.INVALID : ExitCode.FAILED;
  }

  static Map<String, Object> json(Failure failure) {
    return Json.object(
        "status",
        "failed",
        "problem",
        failure.problem(),
        "detail",
        failure.detail() == null || Logging.isRemote() ? null : withoutSecrets(failure.detail()),
        "remedy",
        failure.remedy());
  }

  /** A mistyped command line is quoted back, and may hold a URL with a password. */
  static String withoutSecrets(String text) {
    return text.replaceAll("(://[^\\s:/@]*:)\\S*@", "$1***@")
        .replaceAll("(?i)\\b(password|pwd)=[^\\s&;']+", "$1=***");
  }

  private static Failure usage(ParameterException wrong) {
    CommandLine command = wrong.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    String problem = wrong.getMessage();
    String remedy = "See `" + name + " --help`";
    if (wrong instanceof UnmatchedArgumentException unmatched) {
      if (!unmatched.isUnknownOption() && !command.getSubcommands().isEmpty()) {
        problem = "`%s` has no command '%s'".formatted(name, unmatched.getUnmatched().get(0));
      }
      List<String> suggestions = unmatched.getSuggestions();
      if (!suggestions.isEmpty()) {
        remedy = "Did you mean " + suggestions.get(0) + "? " + remedy;
      }
    } else if (command.getCommand() != null && !(command.getCommand() instanceof Subcommand)) {
      remedy += " for its commands: " + String.join(", ", command.getSubcommands().keySet());
    }
    return new InvalidInput(withoutSecrets(String.valueOf(problem)), remedy);
  }

  private static Failure file(IOException io) {
    String cause =
        io instanceof AccessDeniedException
            ? ": permission denied"
            : io instanceof NoSuchFileException ? ": no such file or folder" : "";
    return new Failure(
        "A file could not be read or written",
        "Check its path, its permissions and the free space, and run the command again",
        io.getMessage() + cause,
        io);
  }
}
