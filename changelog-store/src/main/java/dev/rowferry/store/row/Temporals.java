package dev.rowferry.store.row;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Year;

/**
 * Dates and times as longs.
 *
 * <p>A date is its digits, {@code (year * 13 + month) * 32 + day}, not a count of days: so no
 * calendar or zone can shift it, and dates that are on no calendar, such as {@code 2022-11-00},
 * have a value too. Year 0 is 1 BC. A timestamp is {@code date * TICKS_PER_DAY + ticks}, and a tick
 * is 100 ns. Both sort as numbers.
 */
public final class Temporals {
  public static final int MAX_DIGITS = 7;
  public static final int NANOS_PER_TICK = 100;
  public static final long TICKS_PER_MICRO = 10;
  public static final long TICKS_PER_SECOND = 10_000_000;
  public static final long TICKS_PER_DAY = 86_400 * TICKS_PER_SECOND;
  public static final long INFINITY = Long.MAX_VALUE;
  public static final long MINUS_INFINITY = Long.MIN_VALUE;

  /** The furthest year, either side of 0, whose timestamps fit a long. */
  public static final int MAX_TIMESTAMP_YEAR = 25_000;

  private static final int YEAR = 13 * 32;

  private Temporals() {}

  public static long date(int year, int month, int day) {
    return (long) year * YEAR + month * 32L + day;
  }

  public static long date(LocalDate date) {
    return date(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
  }

  public static int year(long date) {
    return (int) Math.floorDiv(date, YEAR);
  }

  public static int month(long date) {
    return Math.floorMod(date, YEAR) >> 5;
  }

  public static int day(long date) {
    return (int) (date & 31);
  }

  public static long ticks(long hour, int minute, int second, long fraction) {
    return ((hour * 60 + minute) * 60 + second) * TICKS_PER_SECOND + fraction;
  }

  public static long ticks(LocalTime time) {
    return ticksOfNanos(time.toNanoOfDay());
  }

  public static long ticksOfNanos(long nanos) {
    if (nanos % NANOS_PER_TICK != 0) {
      throw new BadValue("has more than 7 digits after the second");
    }
    return nanos / NANOS_PER_TICK;
  }

  public static long timestamp(long date, long ticks) {
    if (Math.abs(date) > (long) MAX_TIMESTAMP_YEAR * YEAR) {
      throw new BadValue("is past the year " + MAX_TIMESTAMP_YEAR);
    }
    return date * TICKS_PER_DAY + ticks;
  }

  public static long timestamp(LocalDateTime time) {
    return timestamp(date(time.toLocalDate()), ticks(time.toLocalTime()));
  }

  public static long dateOf(long timestamp) {
    return isInfinite(timestamp) ? timestamp : Math.floorDiv(timestamp, TICKS_PER_DAY);
  }

  public static long ticksOf(long timestamp) {
    return Math.floorMod(timestamp, TICKS_PER_DAY);
  }

  public static boolean isInfinite(long dateOrTimestamp) {
    return dateOrTimestamp == INFINITY || dateOrTimestamp == MINUS_INFINITY;
  }

  /** False for infinities, zero dates and days such as 31 February. */
  public static boolean isOnCalendar(long date) {
    int month = month(date);
    int day = day(date);
    if (isInfinite(date) || month == 0 || day == 0) {
      return false;
    }
    if (month == 2) {
      return day <= 28 || (day == 29 && Year.isLeap(year(date)));
    }
    return day <= 30 || ((month + (month >> 3)) & 1) == 1;
  }

  public static LocalDate toLocalDate(long date) {
    if (!isOnCalendar(date)) {
      throw new BadValue("is not a day on the calendar");
    }
    return LocalDate.of(year(date), month(date), day(date));
  }

  public static LocalDateTime toLocalDateTime(long timestamp) {
    return toLocalDate(dateOf(timestamp))
        .atTime(LocalTime.ofNanoOfDay(ticksOf(timestamp) * NANOS_PER_TICK));
  }

  /** The ticks in one unit of the last digit, for a type with this many after the second. */
  public static long ticksPerDigit(int fractionDigits) {
    return Values.powerOfTen(MAX_DIGITS - fractionDigits);
  }
}
