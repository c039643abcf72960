package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.apply.Target;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.agent.work.Task;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Subscribe;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.store.crypto.KeyPair;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.Position;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** From a feed in a drop to targets, each at its own pace. */
final class WriterJob {
  private WriterJob() {}

  /** What each target's writer is to do. */
  private interface Work {
    void accept(Writer writer, Feed feed);
  }

  static RunReport run(Run run) {
    return forEachTarget(run, (writer, feed) -> catchUp(run, writer, feed));
  }

  static RunReport replay(Run run, long from, @Nullable Long to) {
    if (run.job().subscribe() == null) {
      throw new InvalidInput(
          "The job " + run.job().name() + " has no `subscribe`, so it has no past logs to replay",
          "Replay a writer; to send a direct job's rows again, run it with --resync");
    }
    if (from < 1 || (to != null && to < from)) {
      throw new InvalidInput(
          "There are no such logs to replay",
          "Give a --from of 1 or more, and a --to that is not below it");
    }
    return forEachTarget(run, (writer, feed) -> replay(run, writer, feed, from, to));
  }

  static String origin(Subscribe subscribe) {
    return "the feed " + subscribe.feed() + " of `" + subscribe.drop() + "`";
  }

  private static RunReport forEachTarget(Run run, Work work) {
    Subscribe subscribe = requireNonNull(run.job().subscribe());
    run.job().targets().forEach(target -> run.connections().writable(target.connection()));
    FolderSpec drop = run.connections().folder(subscribe.drop());
    String origin = origin(subscribe);
    KeyPair.warmUp();
    try (JobFolder folder = JobFolder.lock(run.home(), run.job(), origin);
        Folder files = Folders.open(drop)) {
      Feed feed = run.feed(files, drop, subscribe.feed());
      Outcomes outcomes = new Outcomes(run.progress());
      List<Writer> writers =
          outcomes.await(
              IntStream.range(0, run.job().targets().size())
                  .mapToObj(i -> Task.start("write", () -> write(run, feed, i, folder, work)))
                  .toList());
      outcomes.throwAny();
      Tally tally = new Tally();
      writers.forEach(writer -> tally.raiseTo(writer.tally()));
      return tally.report(
          writers.stream()
              .map(Writer::position)
              .mapToLong(at -> at == null ? 0 : at.sequence())
              .min()
              .orElse(0),
          writers.stream().anyMatch(Writer::changed));
    }
  }

  private static Writer write(Run run, Feed feed, int index, JobFolder folder, Work work) {
    TargetSpec spec = run.job().targets().get(index);
    Target target = run.openTarget(index, origin(requireNonNull(run.job().subscribe())));
    Writer writer = new Writer(run, feed, spec, target, folder.path());
    work.accept(writer, feed);
    return writer;
  }

  private static void catchUp(Run run, Writer writer, Feed feed) {
    Position start = run.options().hasForAll(RunOptions.Flag.RESYNC) ? null : writer.position();
    if (start != null) {
      Waiting.requirePinned(run, feed, start);
    }
    writer.applyAfter(start);
    writer.rebuildStale();
    writer.retryRejects();
    Duration staleAfter = requireNonNull(run.job().subscribe()).staleAfter();
    if (staleAfter != null) {
      feed.requireFresh(writer.position(), staleAfter);
    }
  }

  private static void replay(Run run, Writer writer, Feed feed, long from, @Nullable Long to) {
    ChangeLog first = existing(feed, from);
    if (to != null) {
      existing(feed, to);
    }
    if (!first.manifest().base()) {
      requireEarlierLogsApplied(writer, feed, first.manifest().position());
    }
    writer.applyAll(
        new Waiting(run, feed, feed.backlogFrom(first), to == null ? Long.MAX_VALUE : to));
  }

  private static ChangeLog existing(Feed feed, long sequence) {
    return feed.read(sequence)
        .orElseThrow(
            () ->
                new InvalidInput(
                    "There is no log " + sequence + " in " + feed,
                    "See which there are with `rowferry feed show`"));
  }

  private static void requireEarlierLogsApplied(Writer writer, Feed feed, Position first) {
    Position at = writer.position();
    if (at == null || !at.feedId().equals(first.feedId()) || at.sequence() + 1 < first.sequence()) {
      throw new InvalidInput(
          "Replaying from log %d would skip logs that `%s` has never had"
              .formatted(first.sequence(), writer.target().name()),
          "Run the job first, or replay from a base");
    }
    // It throws if the position is from another history of the feed.
    feed.backlog(at);
  }
}
