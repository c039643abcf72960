package dev.rowferry.agent.shape.mask;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Moves each day to another day of its year, one-to-one, and keeps the time of day. */
final class DateMasker implements Masker {
  private static final int DATE_LENGTH = "2024-12-31".length();
  private static final int DATES_IN_YEAR = (int) Temporals.date(1, 0, 0);
  private static final int YEARS_KEPT = 512;

  private final SipHash key;
  private final Shuffle[] shuffles = new Shuffle[YEARS_KEPT];

  private record Shuffle(int year, ColumnVector dates) {}

  DateMasker(SipHash key) {
    this.key = key;
  }

  // Shared between threads: a shuffle is immutable, and the worst outcome is making it twice.
  @Override
  public void mask(ColumnVector in, int row, ColumnVector out) {
    if (!in.isLong()) {
      maskText(in, row, out);
    } else if (in.type().kind() == Kind.DATE || Temporals.isInfinite(in.getLong(row))) {
      out.addLong(mask(in.getLong(row)));
    } else {
      long value = in.getLong(row);
      out.addLong(
          mask(Temporals.dateOf(value)) * Temporals.TICKS_PER_DAY + Temporals.ticksOf(value));
    }
  }

  private void maskText(ColumnVector in, int row, ColumnVector out) {
    byte[] text = in.array();
    int start = in.offset(row);
    if (in.length(row) == 0) {
      out.endValue();
      return;
    }
    if (in.length(row) < DATE_LENGTH || text[start + 4] != '-' || text[start + 7] != '-') {
      throw new BadValue("does not begin with a date written like 2024-12-31");
    }
    ColumnVector dates = new ColumnVector(LogicalType.DATE, 2, 0);
    ValueParser.add(dates, text, start, start + DATE_LENGTH);
    dates.addLong(mask(dates.getLong(0)));
    ValueText.write(dates, 1, out.nextValue());
    out.addBytes(text, start + DATE_LENGTH, in.length(row) - DATE_LENGTH);
  }

  private long mask(long date) {
    if (!Temporals.isOnCalendar(date)) {
      return date;
    }
    int year = Temporals.year(date);
    int slot = Math.floorMod(year, YEARS_KEPT);
    Shuffle shuffle = shuffles[slot];
    if (shuffle == null || shuffle.year() != year) {
      shuffle = shuffle(year);
      shuffles[slot] = shuffle;
    }
    return shuffle.dates().getLong(Math.floorMod(date, DATES_IN_YEAR));
  }

  /** Sattolo's shuffle, which leaves nothing in its place. */
  private Shuffle shuffle(int year) {
    long first = Temporals.date(year, 0, 0);
    long[] dates = LongStream.range(first, first + DATES_IN_YEAR).toArray();
    int[] days =
        IntStream.range(0, dates.length).filter(i -> Temporals.isOnCalendar(dates[i])).toArray();
    for (int i = days.length - 1; i > 0; i--) {
      int other = days[(int) Long.remainderUnsigned(key.hash(year, i), i)];
      long date = dates[other];
      dates[other] = dates[days[i]];
      dates[days[i]] = date;
    }
    ColumnVector masked = new ColumnVector(LogicalType.DATE, dates.length, 0);
    Arrays.stream(dates).forEach(masked::addLong);
    return new Shuffle(year, masked);
  }
}
