package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.job.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = "Have a writer apply past logs again.",
    footer = {"", "Example:", "  rowferry replay customers.yaml --from 40 --to 42"})
final class ReplayCommand extends JobCommand {
  @Option(names = "--from", paramLabel = "N", required = true, description = "The first log.")
  long from;

  @Option(
      names = "--to",
      paramLabel = "M",
      description = "The last log; default: the head. The next run goes on from there.")
  @Nullable Long to;

  @Option(names = "--dry-run", description = "Count what would be applied, and change nothing.")
  boolean dryRun;

  @Option(names = "--allow-deletes", description = "Go on past the guard against mass deletes.")
  boolean allowDeletes;

  @Override
  ExitCode run(Job job, Engine engine) {
    RunFlags flags = new RunFlags();
    flags.dryRun = dryRun;
    flags.allowDeletes = allowDeletes;
    RunOptions options = flags.options(List.of());
    long started = System.nanoTime();
    RunReport report;
    try (ProgressDisplay display = new ProgressDisplay(invocation(), System::nanoTime)) {
      report =
          RunObservers.around(
              invocation(),
              job,
              options,
              assigned -> engine.replay(job, from, to, assigned, new RunProgress(display)));
    }
    return new WatchedRun(invocation(), json).print(report, options, started);
  }
}
