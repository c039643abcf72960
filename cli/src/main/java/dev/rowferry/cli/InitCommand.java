package dev.rowferry.cli;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.connect.Explorer;
import dev.rowferry.agent.plan.Advice;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.plan.Selection;
import dev.rowferry.agent.run.Engine;
import dev.rowferry.cli.JobText.End;
import dev.rowferry.cli.JobText.Suggestion;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.connection.ConnectionSpec;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.JobParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Write a job file by answering a few questions.")
final class InitCommand extends Subcommand {
  private static final int PREVIEW_ROWS = 3;
  private static final Pattern HAS_SECRET = Pattern.compile("(?i)@|password|pwd|secret|token|sig=");
  private static final Pattern RELATIVE_FILE = Pattern.compile("(sqlite:|file:)([^/].*)");

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The file to write. Default: ${DEFAULT-VALUE}.")
  Path name = Path.of("job.yaml");

  /** The variables that the file uses in place of URLs with secrets in them. */
  private final Map<String, String> variables = new LinkedHashMap<>();

  private record Source(End end, List<Advice> tables) {}

  @Override
  ExitCode run() {
    Path file = invocation().resolve(name);
    if (Files.exists(file) || !Files.isDirectory(requireNonNull(file.getParent()))) {
      throw new InvalidInput(
          name + (Files.exists(file) ? " already exists" : " is in a folder that does not exist"),
          "Name another file, as in `rowferry init other.yaml`");
    }
    Questions questions = new Questions(invocation());
    List<String> known = invocation().home().connections().names();
    err()
        .println(
            "A connection is a URL, such as postgresql://user:password@host/db or sqlite:shop.db"
                + (known.isEmpty() ? "." : ", or one of: " + String.join(", ", known)));
    Source source = questions.ask("Read from", null, this::source);
    list(source.tables());
    List<Advice> tables =
        questions.ask(
            "Tables, by number, name or pattern", "all", answer -> choose(answer, source.tables()));
    Set<Suggestion> taken = EnumSet.noneOf(Suggestion.class);
    if (tables.stream().anyMatch(Advice::keyIsGuess)
        && questions.confirm("Use the guessed keys?", "yes")) {
      taken.add(Suggestion.KEYS);
    }
    if (tables.stream().anyMatch(table -> table.watermark() != null)
        && questions.confirm(
            "Does every change to a row set its watermark? Runs are then quicker", "no")) {
      taken.add(Suggestion.WATERMARKS);
    }
    if (tables.stream().anyMatch(table -> !table.masks().isEmpty())
        && questions.confirm("Mask the columns that look personal?", "no")) {
      taken.add(Suggestion.MASKS);
    }
    End target =
        questions.ask(
            "Write to (file:FOLDER gives CSV files)", null, answer -> target(answer, source.end()));
    write(file, JobText.of(source.end(), target, tables, taken));
    err().println("\nWrote " + name + ". Its first rows:\n");
    preview(file);
    variables
        .keySet()
        .forEach(
            variable ->
                out()
                    .println(
                        "The file holds no password. Set "
                            + variable
                            + " to the URL that you gave."));
    out().println("Run it with: rowferry run " + name);
    return ExitCode.DONE;
  }

  private Source source(String answer) {
    ConnectionSpec spec = new ConnectionScope().find(invocation(), answer, "source");
    List<Advice> tables =
        Explorer.tables(Connections.of(spec).database(spec.name())).stream()
            .filter(found -> !found.view() && !Selection.isOwn(found.table().name()))
            .map(found -> Advice.of(found.table()))
            .toList();
    if (tables.isEmpty()) {
      throw new InvalidInput(
          "It has no table that this user may read",
          "Check the database's name and the user's grants");
    }
    return new Source(end(answer, "source"), tables);
  }

  private End target(String answer, End source) {
    String name = source.name().equals("target") ? "copy" : "target";
    ConnectionSpec spec = new ConnectionScope().find(invocation(), answer, name);
    Connections.of(spec).writable(spec.name());
    // A local file or folder is made by the first run.
    if (!answer.startsWith("sqlite:") && !answer.startsWith("file:")) {
      Explorer.probe(spec);
    }
    return end(answer, name);
  }

  private End end(String answer, String nameForUrl) {
    if (!ConnectionScope.isUrl(answer)) {
      return new End(answer, null);
    }
    Matcher relative = RELATIVE_FILE.matcher(answer);
    if (relative.matches()) {
      // In the file, a path starts at the file's folder.
      Path path =
          requireNonNull(invocation().resolve(name).getParent())
              .relativize(invocation().resolve(Path.of(relative.group(2))));
      return new End(nameForUrl, relative.group(1) + (path.toString().isEmpty() ? "." : path));
    }
    if (!HAS_SECRET.matcher(answer).find()) {
      return new End(nameForUrl, answer);
    }
    String variable = nameForUrl.toUpperCase(Locale.ROOT) + "_URL";
    variables.put(variable, answer);
    return new End(nameForUrl, "${" + variable + "}");
  }

  private void list(List<Advice> tables) {
    Table list = new Table("", "TABLE", "KEY", "WATERMARK", "LOOKS PERSONAL");
    for (int i = 0; i < tables.size(); i++) {
      Advice table = tables.get(i);
      list.row(
          i + 1,
          table.table(),
          String.join(", ", table.key()) + (table.keyIsGuess() ? " (a guess)" : ""),
          table.watermark(),
          String.join(", ", table.masks().keySet()));
    }
    err().println();
    list.print(err());
    err().println();
  }

  private static List<Advice> choose(String answer, List<Advice> tables) {
    List<String> typed = List.of(answer.split(answer.contains(",") ? "\\s*,\\s*" : "\\s+", 0));
    Set<Advice> chosen = new LinkedHashSet<>();
    for (String word : matching(answer, tables).isEmpty() ? typed : List.of(answer)) {
      List<Advice> found = matching(word, tables);
      if (found.isEmpty()) {
        throw new InvalidInput(
            "There is no table " + word,
            Names.suggest(word, tables.stream().map(table -> table.table().toString()).toList()));
      }
      chosen.addAll(found);
    }
    if (chosen.isEmpty()) {
      throw new InvalidInput("That names no table", "Name at least one");
    }
    return List.copyOf(chosen);
  }

  private static List<Advice> matching(String word, List<Advice> tables) {
    return IntStream.range(0, tables.size())
        .filter(
            i ->
                word.equalsIgnoreCase("all")
                    || word.equals(Integer.toString(i + 1))
                    || NameMatch.matches(word, tables.get(i).table()))
        .mapToObj(tables::get)
        .toList();
  }

  private void write(Path file, String text) {
    try {
      Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new Failure(
          "Cannot write " + name, "Name a file in a folder that you can write to", e.toString(), e);
    }
  }

  private void preview(Path file) {
    Map<String, String> environment = new HashMap<>(invocation().environment());
    environment.putAll(variables);
    try (Engine engine = new Engine(Home.of(environment), Clock.systemUTC())) {
      engine
          .inspect(JobParser.parse(file))
          .preview(PREVIEW_ROWS)
          .forEach(preview -> PreviewCommand.print(preview, out()));
    }
  }
}
