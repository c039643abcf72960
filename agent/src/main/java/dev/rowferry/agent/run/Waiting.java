package dev.rowferry.agent.run;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Subscribe;
import dev.rowferry.store.log.Backlog;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.Position;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The logs that a writer has yet to apply, loaded one backlog at a time. */
final class Waiting {
  private final Run run;
  private final Feed feed;
  private final long lastSequence;
  private final Deque<ChangeLog> loaded = new ArrayDeque<>();

  /** Where the next backlog starts, or null if there is none to ask for. */
  private @Nullable Position end;

  Waiting(Run run, Feed feed, Backlog first, long lastSequence) {
    this.run = run;
    this.feed = feed;
    this.lastSequence = lastSequence;
    add(first);
  }

  /** Refuses a feed other than the one that the job's {@code id} names. */
  static void requirePinned(Run run, Feed feed, Position position) {
    Subscribe subscribe = run.job().subscribe();
    if (subscribe != null
        && subscribe.id() != null
        && !subscribe.id().strip().equalsIgnoreCase(position.feedId().toString())) {
      throw new Failure(
          "The %s has the id %s, and the job's `id` is %s"
              .formatted(feed, position.feedId(), subscribe.id()),
          "If the publisher confirms the feed's id, put it in the job, and run it with --resync");
    }
  }

  /** Loads more if none is loaded, and says whether any is then. */
  boolean load() {
    if (loaded.isEmpty() && end != null) {
      add(feed.backlog(end));
    }
    return !loaded.isEmpty();
  }

  private void add(Backlog backlog) {
    if (backlog.notice() != null) {
      run.progress().notice(backlog.notice());
    }
    end = null;
    for (ChangeLog log : backlog.logs()) {
      Position position = log.manifest().position();
      requirePinned(run, feed, position);
      if (position.sequence() <= lastSequence) {
        loaded.add(log);
      }
      end = position.sequence() < lastSequence ? position : null;
    }
  }

  boolean isEmpty() {
    return loaded.isEmpty();
  }

  ChangeLog element() {
    return loaded.element();
  }

  ChangeLog remove() {
    return loaded.remove();
  }

  void putBack(List<ChangeLog> logs) {
    for (int i = logs.size() - 1; i >= 0; i--) {
      loaded.addFirst(logs.get(i));
    }
  }
}
