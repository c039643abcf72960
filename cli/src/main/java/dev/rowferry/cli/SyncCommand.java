package dev.rowferry.cli;

import dev.rowferry.agent.connect.Explorer;
import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.connection.ConnectionDefinition;
import dev.rowferry.proto.connection.ConnectionSpec;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Create;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Loss;
import dev.rowferry.proto.job.OtherRows;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.proto.job.TargetSpec;
import java.time.Clock;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sync",
    description = "Copy tables; run again, it moves only the changes.",
    sortOptions = false,
    footer = {
      "",
      "Example:",
      "  rowferry sync --from mysql://ann:secret@db1/shop --to sqlite:shop.db"
    })
final class SyncCommand extends Subcommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "URL",
      description = "The source: a URL, or a connection's name.")
  String from;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "URL",
      description = "The target: a URL, or a connection's name.")
  String to;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "A table or a pattern. May be repeated. Default: every table.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "TABLE",
      description = "A table or a pattern to leave out.")
  List<String> excluded = new ArrayList<>();

  @Option(names = "--schema", paramLabel = "SCHEMA", description = "The schema to write to.")
  @Nullable String schema;

  @Option(
      names = "--create",
      paramLabel = "WHAT",
      description = "What a missing table gets: key, indexes (default), all or never.")
  Create create = TargetOptions.DEFAULT.create();

  @Option(
      names = "--other-rows",
      paramLabel = "FATE",
      description = "keep or delete the rows that the target already has.")
  @Nullable OtherRows otherRows;

  @Option(
      names = "--allow-loss",
      split = ",",
      paramLabel = "LOSS",
      description = "Any of time_precision, zero_dates and nul_characters.")
  Set<Loss> allowLoss = EnumSet.noneOf(Loss.class);

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "How often a passing fault is retried. Default: ${DEFAULT-VALUE}.")
  int retries = Job.DEFAULT_RETRIES;

  @Mixin RunFlags flags;
  @Mixin JsonOption json;

  @Override
  ExitCode run() {
    ConnectionScope scope = new ConnectionScope();
    ConnectionSpec source = scope.find(invocation(), from, "source");
    ConnectionSpec target = scope.find(invocation(), to, "target");
    if (from.equals(to) && schema == null) {
      throw new InvalidInput(
          "--from and --to are the same", "Name another target, or another --schema in this one");
    }
    if (retries < 0) {
      throw new InvalidInput("--retries is negative", "Give 0 or more");
    }
    try (Engine engine = new Engine(invocation().home(), Clock.systemUTC())) {
      return new WatchedRun(invocation(), json)
          .run(engine, job(source, target), flags.options(List.of()));
    }
  }

  private Job job(ConnectionSpec source, ConnectionSpec target) {
    Map<String, ConnectionDefinition> connections = new HashMap<>();
    connections.put(source.name(), environment -> source);
    connections.put(target.name(), environment -> target);
    return new Job(
        name(target),
        null,
        null,
        retries,
        null,
        List.of(),
        new Source(
            source.name(),
            tables.stream().distinct().map(SourceTable::named).toList(),
            excluded,
            null),
        null,
        null,
        List.of(new TargetSpec(target.name(), List.of(), targetOptions(), List.of())),
        connections,
        null);
  }

  /**
   * Each target gets a state of its own. The tables are no part of it, so that more can be added.
   */
  private String name(ConnectionSpec target) {
    String place = Explorer.place(target);
    return "sync-" + Fingerprint.of(place, schema == null ? "" : schema).substring(0, 8);
  }

  private TargetOptions targetOptions() {
    TargetOptions usual = TargetOptions.DEFAULT;
    return new TargetOptions(
        schema,
        usual.into(),
        usual.operation(),
        otherRows,
        usual.scope(),
        usual.softDelete(),
        usual.keepOnNull(),
        create,
        usual.drift(),
        allowLoss,
        usual.maxRejects(),
        usual.before(),
        usual.after(),
        usual.csv(),
        usual.shaping());
  }
}
