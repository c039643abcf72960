package dev.rowferry.store.log;

import dev.rowferry.store.log.RefusedLog.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which logs may follow a writer's position. */
record Chain(FeedFiles files) {
  private static final int BACKLOG_LOGS = 2_000;
  private static final int BACKLOG_MANIFEST_BYTES = 4 << 20;

  Backlog after(@Nullable Position position) {
    if (position == null) {
      return fromNewestBase();
    }
    try {
      Optional<ChangeLog> next = next(position);
      if (next.isPresent()) {
        return from(next.get(), null);
      }
      requireHead(position);
      return new Backlog(List.of(), null);
    } catch (RefusedLog refusal) {
      return pastGap(position, refusal);
    }
  }

  Optional<ChangeLog> newestBase() {
    return files
        .verified(files.last(0))
        .flatMap(
            head ->
                files
                    .verified(head.header().newestBase())
                    .filter(base -> base.header().feedId().equals(head.header().feedId())))
        .map(files::open)
        .filter(log -> log.manifest().base());
  }

  private Backlog fromNewestBase() {
    Optional<ChangeLog> base = newestBase();
    if (base.isPresent()) {
      return from(base.get(), null);
    }
    if (files.last(0) == 0) {
      return new Backlog(List.of(), "Nothing has been published yet to " + files.title());
    }
    throw new RefusedLog(
        Reason.MISSING,
        "The newest base of " + files.title() + " is missing",
        "Wait for it, or have the publisher run its job with --resync");
  }

  Backlog from(ChangeLog first, @Nullable String notice) {
    List<ChangeLog> logs = new ArrayList<>();
    long bytes = 0;
    Optional<ChangeLog> next = Optional.of(first);
    try {
      while (next.isPresent()) {
        ChangeLog log = next.get();
        logs.add(log);
        bytes += log.manifestBytes();
        boolean full = logs.size() == BACKLOG_LOGS || bytes >= BACKLOG_MANIFEST_BYTES;
        next = full ? Optional.empty() : next(log.manifest().position());
      }
    } catch (RefusedLog e) {
      // The logs before it are good. The next call starts at this one, and says what is wrong.
    }
    return new Backlog(logs, notice);
  }

  Optional<ChangeLog> next(Position position) {
    return files
        .verified(position.sequence() + 1)
        .map(
            envelope -> {
              requireSameFeed(position, envelope.position());
              if (!envelope.header().previousHash().equals(position.manifestHash())) {
                throw foreign(position, "the feed's history has been replaced");
              }
              requireEpoch(position, envelope.position());
              return files.open(envelope);
            });
  }

  /** With no next log, either all is applied, or the feed is not the one that was followed. */
  private void requireHead(Position position) {
    Optional<Envelope> own = files.unverified(position.sequence());
    if (own.isPresent() && !own.get().position().equals(position)) {
      requireSameFeed(position, files.verify(own.get(), position.sequence()).position());
      throw foreign(position, "the feed's history has been replaced");
    }
    if (own.isPresent() && files.heartbeatHint().equals(Optional.of(position))) {
      return;
    }
    long last = files.last(own.isPresent() ? position.sequence() : 0);
    if (last != position.sequence()) {
      files.verified(last).ifPresent(head -> requireSameFeed(position, head.position()));
    }
    if (last < position.sequence()) {
      throw foreign(position, last == 0 ? "the feed is empty" : "the feed ends at log " + last);
    }
    // The reader may have published since the first look; the next poll takes that log.
    if ((last > position.sequence() || announcesMore(position))
        && !files.exists(position.sequence() + 1)) {
      throw missing(position.sequence() + 1);
    }
  }

  RefusedLog missing(long sequence) {
    return new RefusedLog(
        Reason.MISSING,
        files.title(sequence) + " is missing, and writers are waiting for it",
        "Run the job again when it has arrived, or have the publisher run its job with --resync");
  }

  private boolean announcesMore(Position position) {
    return files
            .heartbeatHint()
            .filter(head -> head.feedId().equals(position.feedId()))
            .filter(head -> head.sequence() > position.sequence())
            .isPresent()
        && files.heartbeat().isPresent();
  }

  private Backlog pastGap(Position position, RefusedLog refusal) {
    if (refusal.reason() != Reason.MISSING && refusal.reason() != Reason.NOT_A_RECIPIENT) {
      throw refusal;
    }
    ChangeLog base =
        newestBase()
            .filter(log -> log.manifest().position().sequence() > position.sequence())
            .orElseThrow(() -> refusal);
    Position target = base.manifest().position();
    requireSameFeed(position, target);
    requireEpoch(position, target);
    return from(
        base,
        files.title(position.sequence() + 1)
            + (refusal.reason() == Reason.MISSING ? " is missing" : " is for other recipients")
            + ", so this writer moved on to the base at log "
            + target.sequence());
  }

  private void requireSameFeed(Position position, Position other) {
    if (!other.feedId().equals(position.feedId())) {
      throw foreign(position, "the feed has begun again, with the id " + other.feedId());
    }
  }

  void requireEpoch(Position position, Position later) {
    if (later.epoch() < position.epoch()) {
      throw new RefusedLog(
          Reason.LOWER_EPOCH,
          files.title(later.sequence())
              + " has epoch "
              + later.epoch()
              + ", below the "
              + position.epoch()
              + " already applied",
          "Stop the reader that no longer holds the job, and run the other with --resync");
    }
  }

  private RefusedLog foreign(Position position, String why) {
    return new RefusedLog(
        Reason.FOREIGN,
        "The target is at log "
            + position.sequence()
            + ", which is not in "
            + files.title()
            + ": "
            + why,
        "If this is the right drop and feed, run the job with --resync to start from its newest"
            + " base");
  }
}
