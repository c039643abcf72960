package dev.rowferry.cli;

import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.agent.work.RunOptions.Flag;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Option;

/** The mixin of commands that run a job. */
final class RunFlags {
  @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
  boolean dryRun;

  @Option(names = "--resync", description = "Send every row again, and make the target equal.")
  boolean resync;

  @Option(names = "--allow-deletes", description = "Go on past the guard against mass deletes.")
  boolean allowDeletes;

  @Option(
      names = "--accept-columns",
      description = "Accept columns and tables that are new to a job with masks.")
  boolean acceptColumns;

  @Option(names = "--adopt", description = "Take over tables that another job has claimed.")
  boolean adopt;

  RunOptions options(List<String> tables) {
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    Map.of(
            Flag.DRY_RUN, dryRun,
            Flag.RESYNC, resync,
            Flag.ALLOW_DELETES, allowDeletes,
            Flag.ACCEPT_COLUMNS, acceptColumns,
            Flag.ADOPT, adopt)
        .forEach(
            (flag, given) -> {
              if (given) {
                flags.add(flag);
              }
            });
    return new RunOptions(flags, tables, 0);
  }
}
