package dev.rowferry.store.log;

import static dev.rowferry.store.log.Content.DELTA;
import static dev.rowferry.store.log.Content.SNAPSHOT;
import static dev.rowferry.store.log.RefusedLog.Reason.FOREIGN;
import static dev.rowferry.store.log.RefusedLog.Reason.LOWER_EPOCH;
import static dev.rowferry.store.log.RefusedLog.Reason.MISSING;
import static dev.rowferry.store.log.RefusedLog.Reason.NOT_A_RECIPIENT;
import static dev.rowferry.store.log.TestFeeds.people;
import static dev.rowferry.store.log.TestFeeds.publish;
import static dev.rowferry.store.log.TestFeeds.seal;
import static dev.rowferry.store.log.TestFeeds.sequences;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.store.crypto.DataKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ChainTest extends FeedFixture {
  @Test
  void aNewWriterStartsAtTheNewestBaseAndAnOldOneGoesOn() {
    assertThat(writer.backlog(null).notice()).contains("Nothing has been published");
    Position first = publish(reader, SNAPSHOT, "a");
    publish(reader, DELTA, "b");
    publish(reader, SNAPSHOT, "c");
    Position head = publish(reader, DELTA, "d");

    assertThat(sequences(writer.backlog(null))).containsExactly(3L, 4L);
    assertThat(sequences(writer.backlog(first))).containsExactly(2L, 3L, 4L);
    assertThat(writer.backlog(head).logs()).isEmpty();
  }

  @Test
  void waitsAtAGapWithOrWithoutAHeartbeat() {
    Position first = publish(reader, SNAPSHOT, "a");
    publish(reader, DELTA, "b");
    publish(reader, DELTA, "c");
    byte[] second = bytes(LAYOUT.manifest(2));
    drop.delete(LAYOUT.manifest(2));

    assertThat(sequences(writer.backlog(null))).containsExactly(1L);
    assertRefused(() -> writer.backlog(first), MISSING, "Log 2 of feed staff");
    drop.delete(LAYOUT.heartbeat());
    assertRefused(() -> writer.backlog(first), MISSING, "waiting");

    drop.create(LAYOUT.manifest(2), second);
    assertThat(sequences(writer.backlog(first))).containsExactly(2L, 3L);
  }

  @Test
  void noticesThatTheLastLogIsWithheld() {
    Position first = publish(reader, SNAPSHOT, "a");
    publish(reader, DELTA, "b");
    drop.delete(LAYOUT.manifest(2));

    assertRefused(() -> writer.backlog(first), MISSING, "Log 2");
  }

  @Test
  void movesPastPrunedLogsToANewerBaseAndSaysSo() {
    Position first = publish(reader, SNAPSHOT, "a");
    publish(reader, DELTA, "b");
    publish(reader, SNAPSHOT, "c");
    reader.deleteThrough(2);

    Backlog backlog = writer.backlog(first);

    assertThat(sequences(backlog)).containsExactly(3L);
    assertThat(backlog.notice()).contains("moved on to the base at log 3");
  }

  @Test
  void stopsWhenTheFeedIsEmptiedAndBeginsAgain() {
    publish(reader, SNAPSHOT, "a");
    Position applied = publish(reader, DELTA, "b");
    paths("").forEach(drop::delete);
    assertRefused(() -> writer.backlog(applied), FOREIGN, "the feed is empty");

    for (int log = 1; log <= 4; log++) {
      publish(reader, SNAPSHOT, "other");
      assertRefused(() -> writer.backlog(applied), FOREIGN, "has begun again");
    }
    reader.deleteThrough(3);
    assertRefused(() -> writer.backlog(applied), FOREIGN, "--resync");
  }

  @Test
  void stopsWhenTheDropIsRestoredAndItsHistoryRewritten() {
    publish(reader, SNAPSHOT, "a");
    Position applied = publish(reader, DELTA, "b");
    drop.delete(LAYOUT.manifest(2));
    assertRefused(() -> writer.backlog(applied), FOREIGN, "ends at log 1");

    for (int log = 2; log <= 3; log++) {
      publish(reader, SNAPSHOT, "other");
      assertRefused(() -> writer.backlog(applied), FOREIGN, "history has been replaced");
    }
  }

  @Test
  void aNewRecipientWaitsForTheBaseThatItsKeyCauses() {
    Position first = publish(reader, SNAPSHOT, "a");
    Feed joiner = feed(drop, "joiner", "reader");
    Feed widened = feed(drop, "reader", "writer", "joiner");
    String key = keys("joiner").current().publicKey().toString();
    assertRefused(() -> joiner.backlog(null), NOT_A_RECIPIENT, key + " to `recipients`");
    assertThat(reader.hasNewRecipient(first)).isFalse();
    assertThat(widened.hasNewRecipient(first)).isTrue();

    publish(widened, SNAPSHOT, "a");

    assertThat(sequences(joiner.backlog(null))).containsExactly(2L);
  }

  @Test
  void aRecipientThatWasLeftOutForAWhileMovesOnToItsNextBase() {
    Position first = publish(reader, SNAPSHOT, "a");
    publish(feed(drop, "reader"), DELTA, "b");
    assertRefused(() -> writer.backlog(first), NOT_A_RECIPIENT, "Log 2");

    publish(reader, SNAPSHOT, "c");

    assertThat(sequences(writer.backlog(first))).containsExactly(3L);
  }

  @Test
  void neitherSideAcceptsALowerEpoch() {
    Position first;
    try (LogDraft draft = reader.draft(null, 5)) {
      first = seal(draft, SNAPSHOT, people(1, "a"));
      draft.publish();
    }
    assertRefused(() -> reader.draft(first, 4), LOWER_EPOCH, "epoch 5");

    var header =
        new Envelope.Header(
            "staff", first.feedId(), 2, 4, first.manifestHash(), Instant.EPOCH, 1, "00".repeat(8));
    drop.create(
        LAYOUT.manifest(2),
        Envelope.write(
            header,
            ManifestBody.write(List.of(), Map.of()),
            DataKey.generate(),
            Set.of(keys("writer").current().publicKey()),
            keys("reader").current()));
    assertRefused(() -> writer.backlog(first), LOWER_EPOCH, "epoch 4");
  }

  @Test
  void anIdlePollIsThreeReadsAndNeedsNoKeyHoweverLongTheFeed() {
    Position head = publish(reader, SNAPSHOT, "a");
    for (int length : new int[] {2, 20}) {
      while (head.sequence() < length) {
        head = publish(reader, DELTA, "b");
      }
      WatchedFolder watched = new WatchedFolder(drop);
      Feed keyless = feed(watched, "keyless");

      assertThat(keyless.backlog(head).logs()).isEmpty();
      assertThat(watched.requests).containsExactly("read", "read", "read");
      assertThat(keyless.head(head)).contains(head);
      assertThat(watched.requests).hasSize(7).containsOnly("read");
      assertThat(directory.resolve("keyless")).doesNotExist();
    }
  }

  @Test
  void findsTheHeadWhateverTheHeartbeatSays() {
    Position head = publish(reader, SNAPSHOT, "a");
    byte[] oldHeartbeat = bytes(LAYOUT.heartbeat());
    for (int i = 0; i < 9; i++) {
      head = publish(reader, DELTA, "b");
      drop.replace(LAYOUT.heartbeat(), i % 3 == 0 ? new byte[7] : oldHeartbeat);

      assertThat(writer.head()).contains(head);
    }
  }
}
