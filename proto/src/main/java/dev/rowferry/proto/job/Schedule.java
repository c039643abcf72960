package dev.rowferry.proto.job;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** When a job runs by itself. */
public sealed interface Schedule {
  /** When the run after one that started at {@code previous} is due; empty if no clock decides. */
  Optional<Instant> next(Instant previous);

  record Every(Duration interval) implements Schedule {
    @Override
    public Optional<Instant> next(Instant previous) {
      return Optional.of(previous.plus(interval));
    }
  }

  /**
   * A time that daylight saving skips runs at the end of the gap; one that it repeats runs once.
   */
  record Cron(String expression, ZoneId zone) implements Schedule {
    @Override
    public Optional<Instant> next(Instant previous) {
      return CronTimes.next(expression, zone, previous);
    }
  }

  record After(String job, When when) implements Schedule {
    @Override
    public Optional<Instant> next(Instant previous) {
      return Optional.empty();
    }
  }

  /** How the other job's run must have ended. */
  enum When {
    SUCCEEDED,
    CHANGED,
    FAILED
  }
}
