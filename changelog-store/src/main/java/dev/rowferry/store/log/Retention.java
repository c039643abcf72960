package dev.rowferry.store.log;

import java.time.Duration;
import java.time.Instant;

/**
 * Keeps a feed's logs for a time. The newest base and all after it stay whatever their age.
 *
 * <p>The times of old logs are read unverified, since their publishers' keys may have been retired,
 * and whoever could alter them could as well delete them.
 */
public final class Retention {
  private static final int SLACK_DIVISOR = 10;

  private final FeedFiles files;
  private final Instant cutoff;
  private final Instant overdue;

  Retention(FeedFiles files, Instant now, Duration keep) {
    this.files = files;
    cutoff = now.minus(keep);
    overdue = cutoff.minus(keep.dividedBy(SLACK_DIVISOR));
  }

  /** Whether the newest base has expired with logs after it, which only a new base can free. */
  public boolean needsBase(Position head) {
    long base = newestBase(head);
    return base < head.sequence() && isBefore(base, cutoff);
  }

  /** The last log that may be deleted, or 0. */
  public long expiredThrough(Position head) {
    long base = newestBase(head);
    // The logs before a base are all that is left of the feed's rows if that base is gone.
    return files.exists(base) ? lastBefore(base, cutoff) : 0;
  }

  /**
   * Prunes once a log is a tenth overdue, so that the feed is not listed on every run.
   *
   * @return the last log that was deleted, or 0
   */
  public long pruneIfDue(Position head) {
    if (!files.exists(lastBefore(newestBase(head), overdue))) {
      return 0;
    }
    long through = expiredThrough(head);
    new Cleaner(files).deleteThrough(through);
    return through;
  }

  private long newestBase(Position head) {
    return files.at(head).map(log -> log.header().newestBase()).orElse(0L);
  }

  private long lastBefore(long base, Instant time) {
    long old = 0;
    long kept = base;
    while (kept - old > 1) {
      long middle = old + (kept - old) / 2;
      if (isBefore(middle, time)) {
        old = middle;
      } else {
        kept = middle;
      }
    }
    return old;
  }

  /** A log that is gone or damaged counts as old: no writer can get past it. */
  private boolean isBefore(long sequence, Instant time) {
    try {
      return files
          .unverified(sequence)
          .map(log -> log.header().created().isBefore(time))
          .orElse(true);
    } catch (RefusedLog e) {
      if (e.reason() != RefusedLog.Reason.DAMAGED) {
        throw e;
      }
      return true;
    }
  }
}
