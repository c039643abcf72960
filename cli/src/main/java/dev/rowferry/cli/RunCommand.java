package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Run a job once, or keep to its schedule.",
    footer = {"", "Example:", "  rowferry run customers.yaml --resync --table customer"})
final class RunCommand extends JobCommand {
  @Mixin RunFlags flags;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description =
          "Narrow --resync, --allow-deletes and --accept-columns to this table or pattern. May be repeated.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--follow", description = "Stay up, and run the job whenever it is due.")
  boolean follow;

  @Override
  ExitCode run(Job job, Engine engine) throws InterruptedException {
    if (!tables.isEmpty() && !flags.resync && !flags.allowDeletes && !flags.acceptColumns) {
      throw new InvalidInput(
          "--table only narrows --resync, --allow-deletes and --accept-columns",
          "Add one of those; a run always covers all of its job's tables");
    }
    if (!tables.isEmpty()) {
      TableChoice.check(
          tables, engine.inspect(job).schemas().stream().map(TableSchema::name).toList());
    }
    WatchedRun watched = new WatchedRun(invocation(), json);
    return follow
        ? new Follower(watched, engine, flags.options(tables)).follow(job)
        : watched.run(engine, job, flags.options(tables));
  }
}
