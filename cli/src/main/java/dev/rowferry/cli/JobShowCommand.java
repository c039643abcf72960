package dev.rowferry.cli;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.JobView;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "show", description = "Show a job's state, its versions and its definition.")
final class JobShowCommand extends JobsCommand.OneJob {
  @Option(
      names = "--version",
      paramLabel = "N",
      description = "Print only the text of this version, fit to apply again.")
  @Nullable Integer version;

  @Override
  ExitCode run() {
    List<Definition> versions = ask(admin -> admin.listVersions(named(name))).getVersionsList();
    if (version != null) {
      int wanted = version;
      String text =
          versions.stream()
              .filter(each -> each.getVersion() == wanted)
              .findFirst()
              .orElseThrow(
                  () ->
                      new InvalidInput(
                          "The job `" + name + "` has no version " + wanted,
                          "`rowferry job show " + name + "` lists its versions"))
              .getText();
      if (json.wanted) {
        out().println(Json.text(Json.object("name", name, "version", wanted, "definition", text)));
      } else {
        printText(text, out());
      }
      return ExitCode.DONE;
    }
    JobView job = ask(admin -> admin.getJob(named(name)));
    Map<String, Object> summary = JobsCommand.summary(job);
    List<Map<String, Object>> history =
        versions.stream()
            .map(
                each ->
                    Json.object(
                        "version",
                        each.getVersion(),
                        "applied",
                        time(each.getAppliedAt()),
                        "by",
                        each.getAuthor()))
            .toList();
    if (json.wanted) {
      summary.putAll(Json.object("versions", history, "definition", job.getDefinition().getText()));
      out().println(Json.text(summary));
      return ExitCode.DONE;
    }
    summary.forEach(
        (field, value) ->
            out()
                .println(
                    "%-14s%s"
                        .formatted(
                            field.replace('_', ' ') + ":",
                            Table.printable(
                                value instanceof Enum<?> state
                                    ? Names.of(state)
                                    : value.toString()))));
    out().println();
    report("versions", history, "version", "applied", "by");
    out().println();
    printText(job.getDefinition().getText(), out());
    return ExitCode.DONE;
  }

  static void printText(String text, PrintWriter out) {
    text.lines()
        .forEach(
            line ->
                out.println(
                    Stream.of(line.split("\t", -1))
                        .map(Table::printable)
                        .collect(Collectors.joining("\t"))));
  }
}
