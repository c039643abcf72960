package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.store.row.Temporals;
import java.math.BigDecimal;
import java.time.LocalDate;

/**
 * TIMESTAMP values as seconds since 1970, which is how they are stored. Read so, they do not pass
 * through the session's zone, where an hour repeats each autumn. Zero is the zero date.
 */
final class EpochSeconds {
  private static final int SECONDS_PER_DAY = 86_400;

  private EpochSeconds() {}

  static BigDecimal of(long instant) {
    if (instant == 0) {
      return BigDecimal.ZERO;
    }
    long days = Temporals.toLocalDate(Temporals.dateOf(instant)).toEpochDay();
    long ticks = days * Temporals.TICKS_PER_DAY + Temporals.ticksOf(instant);
    return BigDecimal.valueOf(ticks / Temporals.TICKS_PER_MICRO, 6);
  }

  static long toInstant(long seconds, long fractionTicks) {
    if (seconds == 0 && fractionTicks == 0) {
      return 0;
    }
    return Temporals.timestamp(
        Temporals.date(LocalDate.ofEpochDay(seconds / SECONDS_PER_DAY)),
        seconds % SECONDS_PER_DAY * Temporals.TICKS_PER_SECOND + fractionTicks);
  }
}
