package dev.rowferry.cli;

import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks on standard error, and reads the answers from standard input. */
record Questions(Invocation invocation) {
  /**
   * Asks again while the answer fails. An empty answer stands for the usual one, if there is one.
   */
  <T> T ask(String question, @Nullable String usual, Function<String, T> use) {
    while (true) {
      invocation.err().print(question + (usual == null ? "" : " [" + usual + "]") + ": ");
      invocation.err().flush();
      String answer = readLine();
      try {
        if (!answer.isEmpty() || usual != null) {
          return use.apply(answer.isEmpty() ? usual : answer);
        }
      } catch (Failure e) {
        invocation.err().println(Table.printable(requireNonNull(e.getMessage())));
      }
    }
  }

  /** The usual answer is yes or no. */
  boolean confirm(String question, String usual) {
    return ask(
        question + " (yes or no)",
        usual,
        answer ->
            switch (answer.toLowerCase(Locale.ROOT)) {
              case "y", "yes" -> true;
              case "n", "no" -> false;
              default -> throw new InvalidInput("That is neither", "Answer yes or no");
            });
  }

  private String readLine() {
    try {
      String line = invocation.in().readLine();
      if (line == null) {
        invocation.err().println();
        throw new InvalidInput(
            "The input ended before the last question, so no file was written",
            "Run it at a terminal, or give it a line for each question");
      }
      return line.strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
