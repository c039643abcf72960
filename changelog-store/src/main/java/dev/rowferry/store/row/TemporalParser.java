package dev.rowferry.store.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.ZoneOffset;

/** Reads one ISO 8601 date or time, with a space or a T, and PostgreSQL's BC and infinity. */
final class TemporalParser {
  private static final int NO_OFFSET = Integer.MIN_VALUE;
  private static final int MAX_OFFSET_SECONDS = 18 * 3600;

  private final byte[] text;
  private final int end;
  private int at;
  private long date;
  private long ticks;
  private int offsetSeconds = NO_OFFSET;

  TemporalParser(byte[] text, int start, int end) {
    this.text = text;
    this.at = start;
    this.end = end;
  }

  void addTo(ColumnVector vector) {
    LogicalType.Kind kind = vector.type().kind();
    if (kind == LogicalType.Kind.TIME || kind == LogicalType.Kind.DURATION) {
      long value = skip('-') ? -clock() : clock();
      require(at == end);
      if (kind == LogicalType.Kind.TIME && (value < 0 || value > Temporals.TICKS_PER_DAY)) {
        throw new BadValue("is not a time of day");
      }
      vector.addLong(value);
    } else if (vector.isLong() && at < end && text[end - 1] == 'y') {
      boolean negative = skip('-');
      require(new String(text, at, end - at, ISO_8859_1).equals("infinity"));
      vector.addLong(negative ? Temporals.MINUS_INFINITY : Temporals.INFINITY);
    } else {
      dateAndTime();
      switch (kind) {
        case DATE -> vector.addLong(plainDate());
        case OFFSET_TIMESTAMP -> addWithOffset(vector);
        default -> vector.addLong(inUtc());
      }
    }
  }

  private long plainDate() {
    if (ticks != 0 || (offsetSeconds != NO_OFFSET && offsetSeconds != 0)) {
      throw new BadValue("has a time of day, which a date cannot hold");
    }
    return date;
  }

  private long inUtc() {
    long local = Temporals.timestamp(date, ticks);
    return offsetSeconds == NO_OFFSET || offsetSeconds == 0
        ? local
        : Temporals.timestamp(Temporals.toLocalDateTime(local).minusSeconds(offsetSeconds));
  }

  private void addWithOffset(ColumnVector vector) {
    if (!Temporals.isOnCalendar(date) || date < 0 || Temporals.year(date) > 9999) {
      throw new BadValue("is not a day on the calendar up to the year 9999");
    }
    String zone =
        offsetSeconds == NO_OFFSET || offsetSeconds == 0
            ? "+00:00"
            : ZoneOffset.ofTotalSeconds(offsetSeconds).getId();
    ValueText.timestamp(Temporals.timestamp(date, ticks), zone, vector.nextValue());
    vector.endValue();
  }

  private void dateAndTime() {
    int year = number(4, 7);
    require(skip('-'));
    int month = number(1, 2);
    require(skip('-'));
    int day = number(1, 2);
    require(month <= 12 && day <= 31);
    if (end - at > 3 && (skip(' ') || skip('T'))) {
      ticks = clock();
      require(ticks < Temporals.TICKS_PER_DAY);
      offset();
    }
    if (skip(' ')) {
      require(skip('B') && skip('C'));
      year = 1 - year;
    }
    require(at == end);
    date = Temporals.date(year, month, day);
  }

  private void offset() {
    if (end - at > 3 && text[at] == ' ') {
      at += text[at + 1] == '+' || text[at + 1] == '-' ? 1 : 0;
    }
    boolean west = skip('-');
    if (west || skip('+')) {
      int seconds = number(2, 2) * 3600;
      if (skip(':') || isDigit()) {
        seconds += number(2, 2) * 60 + (skip(':') ? number(2, 2) : 0);
      }
      require(seconds <= MAX_OFFSET_SECONDS);
      offsetSeconds = west ? -seconds : seconds;
    } else if (skip('Z')) {
      offsetSeconds = 0;
    }
  }

  private long clock() {
    int hour = number(1, 8);
    require(skip(':'));
    int minute = number(2, 2);
    int second = skip(':') ? number(2, 2) : 0;
    require(minute < 60 && second < 60);
    long fraction = 0;
    if (skip('.')) {
      require(isDigit());
      for (long unit = Temporals.TICKS_PER_SECOND / 10; isDigit(); unit /= 10) {
        int digit = text[at++] - '0';
        if (unit == 0 && digit != 0) {
          throw new BadValue("has more than 7 digits after the second");
        }
        fraction += digit * unit;
      }
    }
    return Temporals.ticks(hour, minute, second, fraction);
  }

  private int number(int fewest, int most) {
    int start = at;
    int value = 0;
    while (at - start < most && isDigit()) {
      value = value * 10 + text[at++] - '0';
    }
    require(at - start >= fewest);
    return value;
  }

  private boolean isDigit() {
    return at < end && text[at] >= '0' && text[at] <= '9';
  }

  private boolean skip(char expected) {
    boolean found = at < end && text[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new BadValue("is not a date or time written like 2024-12-31 23:59:59");
    }
  }
}
