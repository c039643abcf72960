package dev.rowferry.agent.run;

import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Subscribe;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.Heartbeat;
import dev.rowferry.store.log.Manifest;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.RefusedLog;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A job's feed and targets as they are now.
 *
 * @param head the feed's last log, or 0
 * @param heartbeat when the reader last told the drop that it ran
 * @param stale why the feed is past the writer's {@code stale_after}; null if it is not
 */
public record FeedStatus(
    long head, @Nullable Instant heartbeat, @Nullable Failure stale, List<Lag> targets) {
  /**
   * One target.
   *
   * @param since when the oldest log that it lacks was published
   * @param problem what keeps it from being read, or from going on
   */
  public record Lag(
      String target,
      long sequence,
      long logsBehind,
      @Nullable Instant since,
      @Nullable Failure problem) {}

  static FeedStatus of(Run run) {
    Job job = run.job();
    if (job.subscribe() != null) {
      return ofDrop(
          run, job.subscribe().drop(), job.subscribe().feed(), WriterJob.origin(job.subscribe()));
    }
    if (job.publish() != null) {
      return ofDrop(run, job.publish().drop(), job.publish().feed(), "");
    }
    String origin;
    try (SourceSnapshot source = run.openSource()) {
      origin = source.address();
    }
    return of(run, run.privateFeed(JobFolder.locate(run.home(), job, origin)), origin);
  }

  private static FeedStatus ofDrop(Run run, String connection, String feed, String origin) {
    FolderSpec drop = run.connections().folder(connection);
    try (Folder files = Folders.open(drop)) {
      return of(run, run.feed(files, drop, feed), origin);
    }
  }

  private static FeedStatus of(Run run, Feed feed, String origin) {
    Position head = feed.head().orElse(null);
    long last = head == null ? 0 : head.sequence();
    return new FeedStatus(
        last,
        feed.heartbeat().map(Heartbeat::time).orElse(null),
        staleness(run.job().subscribe(), feed, head),
        IntStream.range(0, run.job().targets().size())
            .mapToObj(i -> lag(run, i, feed, last, origin))
            .toList());
  }

  private static @Nullable Failure staleness(
      @Nullable Subscribe subscribe, Feed feed, @Nullable Position head) {
    try {
      if (subscribe != null && subscribe.staleAfter() != null) {
        feed.requireFresh(head, subscribe.staleAfter());
      }
      return null;
    } catch (Failure e) {
      return e;
    }
  }

  private static Lag lag(Run run, int index, Feed feed, long head, String origin) {
    String name = run.job().targets().get(index).connection();
    long sequence = 0;
    try {
      Position position = run.openTarget(index, origin).position().orElse(null);
      sequence = position == null ? 0 : position.sequence();
      Optional<Manifest> next = next(run, feed, position);
      long behind = next.map(log -> Math.max(1, head - log.position().sequence() + 1)).orElse(0L);
      return new Lag(name, sequence, behind, next.map(Manifest::created).orElse(null), null);
    } catch (Failure e) {
      return new Lag(name, sequence, Math.max(0, head - sequence), null, e);
    }
  }

  private static Optional<Manifest> next(Run run, Feed feed, @Nullable Position position) {
    try {
      return feed.backlog(position).logs().stream().findFirst().map(ChangeLog::manifest);
    } catch (RefusedLog e) {
      if (run.job().kind() != Job.Kind.DIRECT) {
        throw e;
      }
      // A direct job's next run mends this with a base.
      return feed.head().flatMap(head -> feed.read(head.sequence())).map(ChangeLog::manifest);
    }
  }
}
