package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.Retries;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.job.Durations;
import dev.rowferry.proto.job.Job;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One run as a user sees it: progress, retries, and a summary at the end. */
record WatchedRun(Invocation invocation, JsonOption json) {
  private static final int MOST_UNCHANGED_TABLES_LISTED = 40;

  ExitCode run(Engine engine, Job job, RunOptions options) {
    long started = System.nanoTime();
    RunReport report;
    try (ProgressDisplay display = new ProgressDisplay(invocation, System::nanoTime)) {
      report =
          RunObservers.around(
              invocation,
              job,
              options,
              assigned ->
                  Retries.STANDARD.call(
                      job.retries(),
                      (fault, pause) ->
                          display.say(
                              fault.problem()
                                  + ". Trying again in "
                                  + Durations.format(pause)
                                  + "."),
                      () -> engine.run(job, assigned, new RunProgress(display))));
    }
    return print(report, options, started);
  }

  ExitCode print(RunReport report, RunOptions options, long started) {
    if (json.wanted) {
      invocation.out().println(Json.text(json(report, options)));
    } else {
      summarize(report, options, (System.nanoTime() - started) / 1e9);
    }
    return report.rejected().isEmpty() ? ExitCode.DONE : ExitCode.REJECTED_ROWS;
  }

  private static Map<String, Object> json(RunReport report, RunOptions options) {
    return Json.object(
        "status",
        "ok",
        "dry_run",
        options.has(RunOptions.Flag.DRY_RUN) ? true : null,
        "sequence",
        report.sequence(),
        "rejected",
        report.rejected().isEmpty()
            ? null
            : report.rejected().stream()
                .map(
                    r ->
                        Json.object(
                            "target",
                            r.target(),
                            "table",
                            r.table(),
                            "rows",
                            r.rows(),
                            "file",
                            r.file()))
                .toList(),
        "tables",
        report.tables().stream()
            .map(
                t ->
                    Json.object(
                        "name", t.table(), "upserted", t.upserted(), "deleted", t.deleted()))
            .toList());
  }

  private void summarize(RunReport report, RunOptions options, double seconds) {
    PrintWriter out = invocation.out();
    long rows = report.upserted() + report.deleted();
    List<RunReport.TableCount> listed =
        report.tables().stream()
            .filter(
                table ->
                    table.upserted() + table.deleted() > 0
                        || report.tables().size() <= MOST_UNCHANGED_TABLES_LISTED)
            .toList();
    if (!listed.isEmpty()) {
      Table table = new Table("TABLE", "UPSERTED", "DELETED");
      listed.forEach(count -> table.row(count.table(), count.upserted(), count.deleted()));
      table.print(out);
    }
    String counts =
        "%s upserted, %s deleted"
                .formatted(Table.count(report.upserted()), Table.count(report.deleted()))
            + (report.rejected().isEmpty()
                ? ""
                : ", " + Table.count(report.rejectedRows()) + " rejected");
    String time = String.format(Locale.ROOT, "%.1f s", seconds);
    if (options.has(RunOptions.Flag.DRY_RUN)) {
      out.println("Dry run: a real one would have " + counts + ".");
    } else if (rows == 0 && !report.changed() && report.rejected().isEmpty()) {
      out.println("Nothing had changed (" + time + ").");
    } else {
      out.println("Done in " + time + ": " + counts + ".");
    }
  }
}
