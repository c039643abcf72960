package dev.rowferry.store.log;

import static dev.rowferry.store.log.Content.DELTA;
import static dev.rowferry.store.log.Content.SNAPSHOT;
import static dev.rowferry.store.log.RefusedLog.Reason.DAMAGED;
import static dev.rowferry.store.log.RefusedLog.Reason.MISSING;
import static dev.rowferry.store.log.RefusedLog.Reason.NEWER_FORMAT;
import static dev.rowferry.store.log.RefusedLog.Reason.UNKNOWN_PUBLISHER;
import static dev.rowferry.store.log.TestFeeds.PEOPLE;
import static dev.rowferry.store.log.TestFeeds.publish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.store.row.RowBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TamperingTest extends FeedFixture {
  private Position first;

  @BeforeEach
  void publishTwoLogs() {
    first = publish(reader, SNAPSHOT, "a");
    publish(reader, DELTA, "b");
  }

  @Test
  void aManifestIsRefusedWhereverItIsAlteredOrCut() throws IOException {
    byte[] good = bytes(LAYOUT.manifest(2));
    for (int at = 0; at < good.length; at += 3) {
      byte[] flipped = good.clone();
      flipped[at] ^= (byte) (1 << (at % 8));
      for (byte[] bad : List.of(flipped, Arrays.copyOf(good, at))) {
        Files.write(directory.resolve("drop").resolve(LAYOUT.manifest(2)), bad);

        assertThatThrownBy(() -> writer.backlog(first)).isInstanceOf(RefusedLog.class);
      }
    }
  }

  @Test
  void aStrangersLogIsRefusedAndItsKeyNamed() {
    publish(feed(drop, "stranger", "reader", "writer"), SNAPSHOT, "forged");
    Position second = writer.backlog(first).logs().get(0).manifest().position();
    String key = keys("stranger").current().publicKey().toString();

    assertThat(TestFeeds.sequences(writer.backlog(first))).containsExactly(2L);
    assertRefused(() -> writer.backlog(second), UNKNOWN_PUBLISHER, key);
    assertRefused(() -> writer.backlog(null), UNKNOWN_PUBLISHER, "`publishers`");
    assertRefused(writer::heartbeat, UNKNOWN_PUBLISHER, "heartbeat");
  }

  @Test
  void aReorderedLogIsRefused() {
    publish(reader, DELTA, "c");
    drop.replace(LAYOUT.manifest(2), bytes(LAYOUT.manifest(3)));

    assertRefused(() -> writer.backlog(first), DAMAGED, "signed as log 3");
  }

  @Test
  void anotherFeedsFilesAreRefusedThoughTheirPublisherIsAccepted() {
    var recipients = List.of(keys("writer").current().publicKey());
    publish(
        new Feed(drop, "other", keys("reader"), recipients, List.of(), Clock.systemUTC()),
        SNAPSHOT,
        "x");
    paths("staff/").forEach(drop::delete);
    paths("other/").forEach(path -> drop.replace(path.replace("other/", "staff/"), bytes(path)));

    assertRefused(() -> writer.backlog(null), DAMAGED, "another feed");
    assertRefused(writer::heartbeat, DAMAGED, "another feed");
  }

  @Test
  void aNewerFormatIsRefusedByName() {
    byte[] manifest = bytes(LAYOUT.manifest(2));
    manifest[7] = 2;
    drop.replace(LAYOUT.manifest(2), manifest);

    assertRefused(() -> writer.backlog(first), NEWER_FORMAT, "format version 2");
  }

  @Test
  void aCutAlteredSwappedOrMissingPartGivesNoRow() {
    ChangeLog log = writer.read(2).orElseThrow();
    Part part = log.manifest().tables().get(0).parts().get(0);
    byte[] good = bytes(part.path());
    byte[] flipped = good.clone();
    flipped[good.length / 2] ^= 1;
    List<RowBatch> given = new ArrayList<>();

    drop.replace(part.path(), Arrays.copyOf(good, good.length - 1));
    assertRefused(() -> log.read(PEOPLE, part, given::add), DAMAGED, "cut short");
    drop.replace(part.path(), Arrays.copyOf(good, good.length + 1));
    assertRefused(() -> log.read(PEOPLE, part, given::add), DAMAGED, "too long");
    drop.replace(part.path(), flipped);
    assertRefused(() -> log.read(PEOPLE, part, given::add), DAMAGED, "SHA-256");
    drop.replace(part.path(), bytes(paths(LAYOUT.runs(1)).get(0)));
    assertRefused(() -> log.read(PEOPLE, part, given::add), DAMAGED, "SHA-256");
    drop.delete(part.path());
    assertRefused(() -> log.read(PEOPLE, part, given::add), MISSING, part.path());

    assertThat(given).isEmpty();
  }
}
