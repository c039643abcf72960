package dev.rowferry.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.store.log.Feed;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.FlakyLink;
import dev.rowferry.testing.TestBucket;
import java.io.IOException;
import java.time.Clock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UntrustedDropTest extends TwoCompanies {
  @Test
  void waitsForALogThatComesLate() {
    seller.publish();
    change("DELETE FROM item WHERE id = 1");
    change("DELETE FROM item WHERE id = 2");
    byte[] second = bytes(manifest(2));
    drop.delete(manifest(2));

    assertThatThrownBy(buyer::apply).hasMessageContainingAll("Log 2", "waiting");
    assertThat(buyer.rows()).hasSize(3);

    drop.create(manifest(2), second);
    buyer.apply();
    assertThat(buyer.rows()).containsExactly("3|c");
  }

  @Test
  void aLogWithACutOrAlteredPartAppliesNoneOfItsParts() {
    seller.publish();
    buyer.apply();
    List<String> before = buyer.rows();
    change("DELETE FROM item WHERE id = 1", "INSERT INTO item VALUES (4, 'd')");

    List<Folder.Entry> parts = drop.list("shop/data/%020d".formatted(2));
    assertThat(parts).hasSize(2);
    for (Folder.Entry part : parts) {
      byte[] good = bytes(part.path());
      byte[] flipped = good.clone();
      flipped[50] ^= 4;
      for (byte[] bad : List.of(flipped, Arrays.copyOf(good, good.length - 5))) {
        drop.replace(part.path(), bad);
        assertThatThrownBy(buyer::apply).hasMessageContainingAll(part.path(), "is damaged");
        assertThat(buyer.rows()).isEqualTo(before);
      }
      drop.replace(part.path(), good);
    }

    buyer.apply();
    assertThat(buyer.rows()).isEqualTo(seller.rows());
  }

  @Test
  void aFeedThatBeginsAgainStopsItsWriterUntilItResyncs() {
    seller.publish();
    buyer.apply();
    List<String> before = buyer.rows();
    drop.list("").forEach(file -> drop.delete(file.path()));
    assertThat(change("DELETE FROM item WHERE id = 1").sequence()).isEqualTo(1);
    change("DELETE FROM item WHERE id = 2");

    assertThatThrownBy(buyer::apply).hasMessageContainingAll("begun again", "--resync");
    assertThat(buyer.rows()).isEqualTo(before);

    buyer.apply(Flag.RESYNC);
    assertThat(buyer.rows()).isEqualTo(seller.rows());
  }

  @Test
  void aPinnedIdRefusesAnyOtherFeedEvenOnAResync() {
    seller.publish();
    Job wrong = buyer.writer("id: " + new UUID(1, 2));
    assertThatThrownBy(() -> buyer.run(wrong, Flag.RESYNC)).hasMessageContaining("the job's `id`");

    UUID id =
        new Feed(drop, "shop", new Keyring(seller.home), List.of(), List.of(), Clock.systemUTC())
            .head()
            .orElseThrow()
            .feedId();
    buyer.run(buyer.writer("id: " + id));

    assertThat(buyer.rows()).hasSize(3);
    assertThatThrownBy(() -> buyer.run(wrong)).hasMessageContaining(id.toString());
  }

  @Test
  void aReaderRestoredFromABackupPublishesABase() {
    seller.publish();
    Folder home = new LocalFolder(seller.home);
    Map<String, byte[]> backup = new HashMap<>();
    home.list("", file -> backup.put(file.path(), home.read(file.path(), 1 << 24).orElseThrow()));
    change("UPDATE item SET name = 'changed' WHERE id = 1");
    buyer.apply();

    home.list("").forEach(file -> home.delete(file.path()));
    backup.forEach(home::replace);
    assertThat(change("UPDATE item SET name = 'a' WHERE id = 1").upserted()).isEqualTo(3);
    buyer.apply();

    assertThat(buyer.rows()).isEqualTo(seller.rows());
  }

  @Test
  void aTargetRestoredFromABackupCatchesUpAgain() {
    seller.publish();
    buyer.apply();
    List<String> tables = List.of("item", "rowferry_position");
    tables.forEach(
        t -> buyer.database.execute("CREATE TABLE saved_%s AS SELECT * FROM %s".formatted(t, t)));
    change("DELETE FROM item WHERE id = 1");
    buyer.apply();

    tables.forEach(
        t ->
            buyer.database.execute(
                "DELETE FROM " + t, "INSERT INTO %s SELECT * FROM saved_%s".formatted(t, t)));

    assertThat(buyer.apply().deleted()).isEqualTo(1);
    assertThat(buyer.rows()).isEqualTo(seller.rows());
  }

  @Test
  void racingReadersAndRacingWritersLeaveTheTargetRight() {
    Company rival = company("rival", seller.database);
    rival.swapKeysWith(seller);
    Company first = partner("first", Engine.POSTGRESQL);
    Company second = company("second", first.database);
    second.swapKeysWith(seller);
    List.of(buyer, first, second).forEach(rival::swapKeysWith);

    for (int round = 0; round < 5; round++) {
      seller.database.execute(
          "INSERT INTO item VALUES (%d, 'new')".formatted(10 + round),
          "DELETE FROM item WHERE id = " + round);
      race(seller::publish, rival::publish, "Another reader published");
      race(first::apply, second::apply, "Another run of this job");

      assertThat(first.rows()).isEqualTo(seller.rows());
    }
    assertThat(
            drop.list("shop/data/").stream()
                .map(part -> part.path().replaceAll("/\\d+.part", ""))
                .distinct())
        .hasSameSizeAs(drop.list("shop/log/"));
  }

  /** At most one of the two may fail, and only in these words. */
  private static void race(Supplier<RunReport> one, Supplier<RunReport> other, String words) {
    List<Throwable> failures =
        Stream.of(one, other)
            .map(run -> CompletableFuture.supplyAsync(run, work -> new Thread(work).start()))
            .toList()
            .stream()
            .map(run -> run.handle((report, failure) -> failure).join())
            .filter(Objects::nonNull)
            .toList();
    assertThat(failures)
        .hasSizeLessThan(2)
        .allSatisfy(failure -> assertThat(failure).hasMessageContaining(words));
  }

  @Test
  void aStoreThatGoesAwayMidUploadOrMidDownloadLosesNothing() throws IOException {
    TestBucket bucket = TestBucket.create(TestBucket.Store.MINIO);
    try (FlakyLink link = new FlakyLink(bucket.endpoint())) {
      seller.drop = bucket.throughPort(link.port()).connection();
      buyer.drop = seller.drop;
      seller.publish();
      buyer.apply();
      fill(10_000);

      link.breakAfter(100_000, FlakyLink.Direction.TO_SERVER, FlakyLink.Outage.LASTING);
      assertThatThrownBy(seller::publish).isInstanceOf(PassingFault.class);
      link.mend();
      assertThat(seller.publish().upserted()).isEqualTo(9_997);

      link.breakAfter(100_000, FlakyLink.Direction.FROM_SERVER, FlakyLink.Outage.LASTING);
      assertThatThrownBy(buyer::apply).isInstanceOf(PassingFault.class);
      assertThat(buyer.rows()).hasSize(3);
      link.mend();
      buyer.apply();

      assertThat(buyer.rows()).isEqualTo(seller.rows());
    }
  }
}
