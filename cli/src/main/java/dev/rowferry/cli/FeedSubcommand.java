package dev.rowferry.cli;

import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Feed;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command about one feed of a drop. */
abstract class FeedSubcommand extends DropSubcommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FEED",
      description = "Default: the job's feed, or the drop's only one.")
  private @Nullable String name;

  abstract ExitCode run(Drop drop, Feed feed) throws IOException;

  @Override
  final ExitCode run(Drop drop) throws IOException {
    Feed feed = drop.feed(name == null ? defaultName(drop) : name);
    if (feed.isEmpty()) {
      List<String> names = Feed.names(drop.folder());
      throw new Failure(
          "Nothing has been published to " + feed,
          names.isEmpty() ? "Run its reader first" : Names.suggest(feed.name(), names));
    }
    return run(drop, feed);
  }

  private static String defaultName(Drop drop) {
    Job job = drop.job();
    if (job != null) {
      return job.publish() != null ? job.publish().feed() : requireNonNull(job.subscribe()).feed();
    }
    List<String> names = Feed.names(drop.folder());
    if (names.size() != 1) {
      throw new InvalidInput(
          drop.spec() + " holds " + names.size() + " feeds",
          names.isEmpty() ? "Run a reader first" : "Name one of " + String.join(", ", names));
    }
    return names.get(0);
  }

  static ChangeLog log(Feed feed, long sequence) {
    return feed.read(Math.max(0, sequence))
        .orElseThrow(
            () ->
                new InvalidInput(
                    "There is no log " + sequence + " in " + feed,
                    "See which there are with `rowferry feed show`"));
  }
}
