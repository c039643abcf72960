package dev.rowferry.cli;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.apply.Script;
import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.Inspection;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "ddl", description = "Print or run the script for a job's target tables.")
final class DdlCommand extends JobCommand {
  @Option(names = "--execute", description = "Run it, for the tables that are missing.")
  boolean execute;

  @Option(names = "--recreate", description = "Drop each table first, with its rows.")
  boolean recreate;

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      description = "Write it for this engine, without asking a target.")
  @Nullable String dialect;

  @Option(names = "--source", description = "Print what a DBA must run to turn `capture` on.")
  boolean source;

  @Override
  ExitCode run(Job job, Engine engine) {
    Map<String, List<String>> scripts =
        source ? sourceScript(job, engine) : scripts(engine.inspect(job));
    if (json.wanted) {
      List<Map<String, Object>> listed =
          scripts.entrySet().stream()
              .map(script -> Json.object("name", script.getKey(), "statements", script.getValue()))
              .toList();
      out().println(Json.text(Json.object("executed", execute, "scripts", listed)));
      return ExitCode.DONE;
    }
    scripts.forEach(
        (name, statements) -> {
          if (scripts.size() > 1) {
            out().println("-- " + Table.printable(name));
          }
          statements.forEach(sql -> out().println(isComment(sql) ? sql : sql + ";"));
          if (execute) {
            err().println("Statements run on %s: %d.".formatted(name, statements.size()));
          }
        });
    return ExitCode.DONE;
  }

  private static boolean isComment(String statement) {
    return statement.lines().allMatch(line -> line.startsWith("--"));
  }

  private Map<String, List<String>> sourceScript(Job job, Engine engine) {
    if (execute || recreate || dialect != null) {
      throw new InvalidInput(
          "--source only prints, since Rowferry changes nothing at a source",
          "Leave the other options out, and give the script to a DBA");
    }
    List<String> script = engine.inspect(job).sourceScript();
    return Map.of(
        requireNonNull(job.source()).connection(),
        script.isEmpty()
            ? List.of("-- No table of this job follows a log of its source.")
            : script);
  }

  private Map<String, List<String>> scripts(Inspection job) {
    Script.Existing existing = recreate ? Script.Existing.RECREATE : Script.Existing.KEEP;
    if (dialect == null) {
      return execute ? job.execute(existing) : job.scripts(existing);
    }
    if (execute) {
      throw new InvalidInput("--dialect has no target to --execute on", "Leave one of them out");
    }
    return Map.of(dialect, job.script(dialect, existing));
  }
}
