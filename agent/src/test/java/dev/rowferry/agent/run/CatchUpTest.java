package dev.rowferry.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CatchUpTest extends TwoCompanies {
  @Test
  void manyLogsAtOnceCostOneTransactionAndGiveWhatTheyGiveInOrder() {
    fill(200);
    Company steady = partner("steady", Engine.SQLITE);
    Company joiner = partner("joiner", Engine.POSTGRESQL);
    seller.publish();
    buyer.apply();
    Random random = new Random(1);
    for (int log = 0; log < 25; log++) {
      change(
          "DELETE FROM item WHERE id = " + random.nextInt(8),
          "INSERT OR REPLACE INTO item VALUES (%d, 'v%d')".formatted(random.nextInt(8), log));
      steady.apply();
    }
    buyer.transactions.set(0);

    assertThat(buyer.apply().sequence()).isEqualTo(26);
    assertThat(joiner.apply().upserted()).isEqualTo(seller.rows().size());

    assertThat(List.of(buyer, joiner)).allMatch(writer -> writer.transactions.get() == 1);
    assertThat(List.of(buyer.rows(), steady.rows(), joiner.rows())).containsOnly(seller.rows());
    assertThat(buyer.apply().changed()).isFalse();
  }

  @Test
  void aWidenedFilterIsRebuiltFromTheBaseAndTheLogsSince() {
    String job =
        "subscribe: {drop: drop, feed: shop}\ntargets: [{connection: db, tables: {item: {filter: id > %d}}}]";
    seller.publish();
    change("UPDATE item SET name = 'second' WHERE id = 1", "DELETE FROM item WHERE id = 2");
    buyer.run(buyer.job(job.formatted(2)));
    assertThat(buyer.rows()).containsExactly("3|c");

    buyer.run(buyer.job(job.formatted(0)));

    assertThat(buyer.rows()).containsExactly("1|second", "3|c");
  }

  @Test
  void deletesThatEachPassedTheGuardPassItTogether() {
    fill(1000);
    seller.publish();
    buyer.apply();
    change("DELETE FROM item WHERE id > 200");
    change("DELETE FROM item WHERE id > 50");
    seller.publish(Flag.RESYNC);

    buyer.apply();

    assertThat(buyer.rows()).isEqualTo(seller.rows()).hasSize(50);
  }

  @Test
  void aConfirmedDeleteDoesNotExcuseALaterWipe() throws IOException {
    fill(3000);
    seller.publish();
    buyer.apply();
    seller.database.execute("DELETE FROM item WHERE id > 200");
    seller.publish(Flag.ALLOW_DELETES);
    Files.move(seller.home.resolve("jobs"), seller.home.resolve("lost"));
    change("DELETE FROM item");

    assertThatThrownBy(buyer::apply).hasMessageContaining("--allow-deletes");

    assertThat(buyer.rows()).hasSize(200);
  }

  @Test
  void aLateJoinerIsToldWhatToAskForAndGetsABase() {
    seller.publish();
    buyer.apply();
    Company joiner = company("joiner", TestDatabase.create(Engine.SQLITE));
    assertThatThrownBy(joiner::apply).hasMessageContainingAll(seller.key(), "`publishers`");
    joiner.partners.add(seller.key());
    assertThatThrownBy(joiner::apply).hasMessageContainingAll(joiner.key(), "`recipients`");

    seller.partners.add(joiner.key());
    assertThat(seller.publish().sequence()).isEqualTo(2);
    joiner.apply();
    buyer.apply();

    assertThat(List.of(joiner.rows(), buyer.rows())).containsOnly(seller.rows());
  }

  @Test
  void replayTakesATargetBackAndTheNextRunBringsItToTheHead() {
    seller.publish();
    change("UPDATE item SET name = 'second' WHERE id = 1");
    change("DELETE FROM item WHERE id = 1", "INSERT INTO item VALUES (4, 'd')");
    buyer.apply();

    assertThat(buyer.replay(1, 2L).sequence()).isEqualTo(2);
    assertThat(buyer.rows()).containsExactly("1|second", "2|b", "3|c");
    assertThat(buyer.apply().sequence()).isEqualTo(3);
    assertThat(buyer.rows()).isEqualTo(seller.rows());

    buyer.database.execute("DELETE FROM item WHERE id = 4");
    buyer.replay(3, null);
    assertThat(buyer.rows()).isEqualTo(seller.rows());
  }

  @Test
  void replayAcrossAnAddedColumnComesBackRight() {
    seller.publish();
    change("UPDATE item SET name = 'second' WHERE id = 1");
    change("ALTER TABLE item ADD COLUMN region TEXT DEFAULT 'x'");
    buyer.apply();

    buyer.replay(2, 2L);
    buyer.apply();

    assertThat(buyer.database.lines("SELECT * FROM item ORDER BY id"))
        .containsExactly("1|second|x", "2|b|x", "3|c|x");
  }

  @Test
  void replayNeverSkipsALog() {
    seller.publish();
    buyer.apply();
    change("DELETE FROM item WHERE id = 1");
    change("DELETE FROM item WHERE id = 2");

    assertThatThrownBy(() -> buyer.replay(3, null)).hasMessageContaining("would skip logs");
    assertThatThrownBy(() -> buyer.replay(1, 9L)).hasMessageContaining("no log 9");
    assertThat(buyer.rows()).hasSize(3);
  }

  @Test
  void keepPublishesABasePrunesBehindItAndASleeperMovesOn() {
    seller.publish("keep: 30d");
    buyer.apply();
    change("DELETE FROM item WHERE id = 1");
    seller.later = Duration.ofDays(29);
    assertThat(seller.publish("keep: 30d").changed()).isFalse();

    seller.later = Duration.ofDays(40);
    seller.publish("keep: 30d");
    buyer.apply();

    assertThat(drop.list("shop/log/")).extracting(file -> file.path()).containsExactly(manifest(3));
    assertThat(drop.list("shop/data/")).hasSize(1);
    assertThat(buyer.notices).anyMatch(notice -> notice.contains("moved on to the base at log 3"));
    assertThat(buyer.rows()).isEqualTo(seller.rows());
  }

  @Test
  void aStaleFeedIsAppliedAndThenFailsUntilItsReaderRunsAgain() {
    seller.publish();
    buyer.later = Duration.ofDays(3);

    assertThatThrownBy(() -> buyer.run(buyer.writer("stale_after: 2d")))
        .hasMessageContaining("is stale");
    assertThat(buyer.rows()).isEqualTo(seller.rows());

    seller.later = buyer.later;
    assertThat(seller.publish().changed()).isFalse();
    assertThat(buyer.run(buyer.writer("stale_after: 2d")).sequence()).isEqualTo(1);
  }
}
