package dev.rowferry.store.log;

import static dev.rowferry.store.log.Content.DELTA;
import static dev.rowferry.store.log.Content.SNAPSHOT;
import static dev.rowferry.store.log.TestFeeds.publish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetentionTest extends FeedFixture {
  private static final Duration KEEP = Duration.ofDays(30);

  private Feed onDay(int day) {
    Clock clock = Clock.fixed(Instant.EPOCH.plus(Duration.ofDays(day)), ZoneOffset.UTC);
    return new Feed(drop, "staff", keys("reader"), List.of(), List.of(), clock);
  }

  @Test
  void aLongRunningFeedHoldsWhatItMustAndNoMoreThanTwiceThat() {
    Position head = publish(onDay(0), SNAPSHOT, "a");
    for (int day = 5; day <= 200; day += 5) {
      Feed feed = onDay(day);
      head = publish(feed, feed.keeping(KEEP).needsBase(head) ? SNAPSHOT : DELTA, "b");
      feed.keeping(KEEP).pruneIfDue(head);

      assertThat(feed.sequences().length).isBetween(Math.min(day / 5 + 1, 7), 14);
      assertThat(paths(LAYOUT.data())).hasSameSizeAs(feed.sequences());
      assertThat(feed.serves(null, head)).isTrue();
    }
  }

  @Test
  void theNewestBaseAndAllAfterItStayWhateverTheirAge() {
    publish(onDay(0), SNAPSHOT, "a");
    Position base = publish(onDay(1), SNAPSHOT, "b");
    assertThat(onDay(999).keeping(KEEP).needsBase(base)).isFalse();
    Position head = publish(onDay(2), DELTA, "c");

    onDay(999).keeping(KEEP).pruneIfDue(head);

    assertThat(reader.sequences()).containsExactly(2, 3);
  }

  @Test
  void aFeedIsStaleWhenItsHeartbeatIsOldOrWithheld() {
    Position head = publish(onDay(0), SNAPSHOT, "a");
    Duration limit = Duration.ofDays(2);
    onDay(2).requireFresh(head, limit);
    assertThatThrownBy(() -> onDay(3).requireFresh(head, limit))
        .hasMessageContaining("stale: its reader last ran at 1970-01-01T00:00:00Z");

    onDay(3).beat(head);
    onDay(3).requireFresh(head, limit);

    drop.delete(LAYOUT.heartbeat());
    assertThatThrownBy(() -> onDay(3).requireFresh(head, limit))
        .hasMessageContaining("no heartbeat");
  }
}
