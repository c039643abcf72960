package dev.rowferry.cli;

import dev.rowferry.agent.capture.SavedWatermark;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.Inspection;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.row.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "watermark", description = "Show or reset where a job's next run goes on from.")
final class WatermarkCommand extends JobCommand {
  @Option(names = "--reset", description = "Make the next run read from the start.")
  boolean reset;

  @Option(names = "--table", paramLabel = "TABLE", description = "Only these tables.")
  List<String> tables = new ArrayList<>();

  @Override
  ExitCode run(Job job, Engine engine) {
    Predicate<TableName> chosen =
        table ->
            tables.isEmpty() || tables.stream().anyMatch(name -> NameMatch.matches(name, table));
    Inspection inspection = engine.inspect(job);
    List<SavedWatermark> saved =
        reset
            ? inspection.resetWatermarks(chosen)
            : inspection.watermarks().stream().filter(mark -> chosen.test(mark.table())).toList();
    if (json.wanted) {
      List<Map<String, Object>> listed =
          saved.stream()
              .map(
                  mark ->
                      Json.object(
                          "name",
                          mark.table().toString(),
                          "watermark",
                          mark.value(),
                          "last_run",
                          mark.lastRun().toString()))
              .toList();
      out().println(Json.text(Json.object("reset", reset, "tables", listed)));
    } else if (saved.isEmpty()) {
      err().println("No such table of this job has a saved watermark or run time.");
    } else {
      Table table = new Table("TABLE", "WATERMARK", "LAST RUN");
      saved.forEach(
          mark ->
              table.row(
                  mark.table().toString(),
                  Objects.toString(mark.value(), ""),
                  mark.lastRun().toString()));
      table.print(out());
      if (reset) {
        err()
            .println("These are reset: the next run reads from the start, and sends what differs.");
      }
    }
    return ExitCode.DONE;
  }
}
