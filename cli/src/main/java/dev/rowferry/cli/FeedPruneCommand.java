package dev.rowferry.cli;

import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Durations;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Publish;
import dev.rowferry.store.log.Feed;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description = "Delete old logs and leftovers. The newest base and all after it always stay.",
    footer = {"", "Example:", "  rowferry feed prune partner customers --keep 30d"})
final class FeedPruneCommand extends FeedSubcommand {
  @Option(
      names = "--keep",
      paramLabel = "TIME",
      description = "Keep logs younger than this, such as 30d or 0s. Default: the job's `keep`.")
  @Nullable String keep;

  @Option(names = "--dry-run", description = "Count the logs, and delete nothing.")
  boolean dryRun;

  @Override
  ExitCode run(Drop drop, Feed feed) {
    if (!dryRun) {
      Connections.of(drop.spec()).writable(drop.spec().name());
    }
    long through = feed.keeping(keep(drop.job())).expiredThrough(feed.head().orElseThrow());
    long[] all = feed.sequences();
    long expired = Arrays.stream(all).filter(sequence -> sequence <= through).count();
    if (!dryRun) {
      feed.deleteThrough(through);
      feed.cleanLeftovers();
    }
    long kept = all.length - expired;
    out()
        .println(
            json.wanted
                ? Json.text(Json.object("deleted", expired, "kept", kept, "dry_run", dryRun))
                : "Logs %s: %s. Kept: %s."
                    .formatted(
                        dryRun ? "to delete" : "deleted", Table.count(expired), Table.count(kept)));
    return ExitCode.DONE;
  }

  private Duration keep(@Nullable Job job) {
    if (keep != null) {
      return Durations.parse(keep);
    }
    return Optional.ofNullable(job)
        .map(Job::publish)
        .map(Publish::keep)
        .orElseThrow(
            () ->
                new InvalidInput(
                    "Nothing says how long to keep logs",
                    "Add --keep 30d, or --keep 0s to delete all before the newest base"));
  }
}
