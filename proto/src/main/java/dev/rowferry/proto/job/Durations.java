package dev.rowferry.proto.job;

import dev.rowferry.proto.failure.InvalidInput;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lengths of time as people write them: {@code 30s}, {@code 1h30m}, {@code 7 days}. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\s*([0-9]{1,9})\\s*([a-z]+)");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private enum Unit {
    WEEK(Duration.ofDays(7), "w|weeks?"),
    DAY(Duration.ofDays(1), "d|days?"),
    HOUR(Duration.ofHours(1), "h|hrs?|hours?"),
    MINUTE(Duration.ofMinutes(1), "m|mins?|minutes?"),
    SECOND(Duration.ofSeconds(1), "s|secs?|seconds?"),
    MILLISECOND(Duration.ofMillis(1), "ms");

    final Duration length;
    final String spellings;

    Unit(Duration length, String spellings) {
      this.length = length;
      this.spellings = spellings;
    }
  }

  private Durations() {}

  public static Duration parse(String text) {
    String written = text.strip();
    if (written.equals("0")) {
      return Duration.ZERO;
    }
    // A capital M could mean months, so it is left to be refused.
    Matcher part =
        PART.matcher(written.matches(".*[0-9] ?M") ? written : written.toLowerCase(Locale.ROOT));
    Duration total = Duration.ZERO;
    do {
      Optional<Unit> unit =
          part.lookingAt()
              ? Stream.of(Unit.values()).filter(u -> part.group(2).matches(u.spellings)).findFirst()
              : Optional.empty();
      if (unit.isEmpty()) {
        throw new InvalidInput(
            "`" + text + "` is not a length of time",
            "Give a whole number with a unit, such as 30s, 10m, 2h or 7d");
      }
      total = total.plus(unit.get().length.multipliedBy(Long.parseLong(part.group(1))));
      if (total.compareTo(LONGEST) > 0) {
        throw new InvalidInput("`" + text + "` is longer than 100 years", "Give a shorter time");
      }
      part.region(part.end(), part.regionEnd());
    } while (part.regionStart() < part.regionEnd());
    return total;
  }

  /** The spelling that {@link #parse} reads back, to the millisecond. */
  public static String format(Duration duration) {
    long[] counts = {
      duration.toDays(),
      duration.toHoursPart(),
      duration.toMinutesPart(),
      duration.toSecondsPart(),
      duration.toMillisPart()
    };
    String[] units = {"d", "h", "m", "s", "ms"};
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > 0) {
        text.append(counts[i]).append(units[i]);
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }
}
