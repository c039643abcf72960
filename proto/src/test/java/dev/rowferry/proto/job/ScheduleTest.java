package dev.rowferry.proto.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  private static Instant next(String cron, String after) {
    return new Schedule.Cron(cron, NEW_YORK).next(Instant.parse(after)).orElseThrow();
  }

  @Test
  void aSkippedTimeRunsWhenTheGapEnds() {
    assertThat(next("30 2 * * *", "2024-03-09T07:30:00Z")).isEqualTo("2024-03-10T07:00:00Z");
    assertThat(next("30 2 * * *", "2024-03-10T07:00:00Z")).isEqualTo("2024-03-11T06:30:00Z");
  }

  @Test
  void aRepeatedTimeRunsOnce() {
    assertThat(next("30 1 * * *", "2024-11-03T04:00:00Z")).isEqualTo("2024-11-03T05:30:00Z");
    assertThat(next("30 1 * * *", "2024-11-03T05:30:00Z")).isEqualTo("2024-11-04T06:30:00Z");
    assertThat(next("30 1 * * *", "2024-11-03T06:10:00Z")).isEqualTo("2024-11-04T06:30:00Z");
  }

  @Test
  void aJobForEveryHourKeepsItsRhythmThroughBothChanges() {
    for (String start : List.of("2024-11-03T04:00:00Z", "2024-03-10T05:00:00Z")) {
      Instant time = Instant.parse(start);
      for (int i = 0; i < 16; i++) {
        Instant expected = time.plusSeconds(900);
        time = next("*/15 * * * *", time.toString());
        assertThat(time).isEqualTo(expected);
      }
    }
  }

  @Property(tries = 300, seed = "1")
  void aDailyJobIsNextDueWithinADayAndAnHour(
      @ForAll @LongRange(min = 1_700_000_000_000L, max = 1_800_000_000_000L) long millis) {
    Instant now = Instant.ofEpochMilli(millis);
    assertThat(next("30 2 * * *", now.toString()))
        .isAfter(now)
        .isBeforeOrEqualTo(now.plus(Duration.ofHours(25)));
  }
}
