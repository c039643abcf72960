package dev.rowferry.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.rowferry.agent.plan.Advice;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of a new job file. A suggestion that was not taken stays in it as a comment. */
final class JobText {
  enum Suggestion {
    KEYS,
    WATERMARKS,
    MASKS
  }

  /**
   * A connection of the job.
   *
   * @param url null for one that the home folder defines
   */
  record End(String name, @Nullable String url) {}

  private final StringBuilder text = new StringBuilder();
  private final Set<Suggestion> taken;

  private JobText(Set<Suggestion> taken) {
    this.taken = taken;
  }

  static String of(End source, End target, List<Advice> tables, Set<Suggestion> taken) {
    JobText job = new JobText(taken);
    job.line(
        "# Try this job with `rowferry preview`, and run it with `rowferry run`. Each later run moves only the changes.");
    job.line("# With a schedule, `rowferry run --follow` keeps it running:");
    job.line("# every: 15m");
    List<End> defined = Stream.of(source, target).filter(end -> end.url() != null).toList();
    if (!defined.isEmpty()) {
      job.line(
          "\n# To share connections between jobs, move them to connections.yaml in the home folder.\nconnections:");
      defined.forEach(
          end -> job.line("  " + end.name() + ":\n    url: " + quoted(requireNonNull(end.url()))));
    }
    job.line("\nsource:\n  connection: " + quoted(source.name()));
    job.line(
        "  # A table may also have `where`, `filter`, `rename`, `drop` and `limit`.\n  tables:");
    tables.forEach(job::table);
    job.line("\ntargets:\n  - connection: " + quoted(target.name()));
    job.line("    # Missing tables are created, and kept equal to the source's.");
    job.line("    # schema: copy");
    return job.text.toString();
  }

  private void table(Advice advice) {
    line("    " + quoted(advice.table().toString()) + ":");
    String key =
        advice.key().stream().map(JobText::quoted).collect(Collectors.joining(", ", "[", "]"));
    if (advice.key().isEmpty()) {
      line("      # It has no key, so it is sent whole whenever it changes. Name one with `key`.");
    } else if (advice.keyIsGuess()) {
      line("      # It declares no key. A run stops if this guess has a repeat or a NULL.");
      suggest(Suggestion.KEYS, "key: " + key);
    } else {
      line("      # Its key is " + key + ".");
    }
    if (advice.watermark() != null && (!advice.keyIsGuess() || taken.contains(Suggestion.KEYS))) {
      line("      # Makes runs quicker, provided that every change to a row also sets it.");
      suggest(Suggestion.WATERMARKS, "watermark: " + quoted(advice.watermark()));
    }
    if (!advice.masks().isEmpty()) {
      line("      # These columns look personal, by their names. Others may be too.");
      suggest(Suggestion.MASKS, "set:");
      advice
          .masks()
          .forEach(
              (column, mask) -> {
                String name =
                    column.matches("(?!true$|false$|null$)[a-z_]\\w*")
                        ? column
                        : '"' + column.replace("\"", "\"\"") + '"';
                suggest(
                    Suggestion.MASKS,
                    "  " + quoted(column) + ": " + quoted(mask + "(" + name + ")"));
              });
    }
  }

  private void suggest(Suggestion kind, String line) {
    line("      " + (taken.contains(kind) ? "" : "# ") + line);
  }

  private void line(String line) {
    text.append(line).append('\n');
  }

  // A JSON string is a YAML string, on one line.
  private static String quoted(String value) {
    return value.matches("(?!(?i:null)$)[A-Za-z_][\\w.()]*")
        ? value
        : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(value)) + '"';
  }
}
