package dev.rowferry.store.log;

import static dev.rowferry.store.log.Content.DELTA;
import static dev.rowferry.store.log.Content.SNAPSHOT;
import static dev.rowferry.store.log.TestFeeds.PEOPLE;
import static dev.rowferry.store.log.TestFeeds.header;
import static dev.rowferry.store.log.TestFeeds.people;
import static dev.rowferry.store.log.TestFeeds.publish;
import static dev.rowferry.store.log.TestFeeds.rows;
import static dev.rowferry.store.log.TestFeeds.seal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LogDraftTest extends FeedFixture {
  @Test
  void aPartnerReadsWhatWasPublished() {
    Position first = publish(reader, SNAPSHOT, "Ångström", null, "");
    try (LogDraft draft = reader.draft(first, 0)) {
      TableDraft table = draft.table(header(PEOPLE, DELTA), part -> {});
      table.add(Change.DELETE, people(2, "gone").project(PEOPLE.keyIndexes()));
      draft.seal(false, List.of(table.finish()), Map.of());
      draft.publish();
    }

    List<ChangeLog> logs = writer.backlog(null).logs();

    assertThat(rows(logs.get(0))).containsExactly("1|Ångström", "2|NULL", "3|");
    assertThat(logs.get(0).manifest().position()).isEqualTo(first);
    assertThat(logs.get(0).manifest().notes()).containsEntry("fingerprint", "c0ffee");
    assertThat(logs.get(0).manifest().tables().get(0).header()).isEqualTo(header(PEOPLE, SNAPSHOT));
    assertThat(rows(logs.get(1))).containsExactly("2");
    assertThat(logs.get(1).manifest().tables().get(0).deleted()).isEqualTo(1);
    assertThat(writer.head()).contains(logs.get(1).manifest().position());
  }

  @Test
  void theDropShowsNoRowAndNoName() {
    publish(reader, SNAPSHOT, "Lovelace");

    assertThat(paths(""))
        .hasSize(3)
        .allSatisfy(
            path ->
                assertThat(path + new String(bytes(path), ISO_8859_1))
                    .doesNotContain("Lovelace", "personnel", "employee", "surname", "c0ffee"));
  }

  @Test
  void readsItsOwnPartsBeforeTheManifestExists() {
    String large = "x".repeat(3 << 20);
    List<Part> sealed = new ArrayList<>();
    List<Long> ids = new ArrayList<>();
    try (LogDraft draft = reader.draft(null, 0)) {
      TableDraft table = draft.table(header(PEOPLE, SNAPSHOT), sealed::add);
      for (int id = 0; id < 9; id++) {
        table.add(Change.UPSERT, people(id, large));
      }
      assertThat(table.finish().parts()).isEqualTo(sealed).hasSize(5);
      for (Part part : sealed) {
        draft.read(PEOPLE, part, batch -> ids.add(batch.column(0).getLong(0)));
      }
    }

    assertThat(ids).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
    assertThat(paths("")).isEmpty();
  }

  @Test
  void aDiscardedTableLeavesNoPart() {
    try (LogDraft draft = reader.draft(null, 0)) {
      TableDraft table = draft.table(header(PEOPLE, SNAPSHOT), part -> {});
      table.add(Change.UPSERT, people(1, "x".repeat(5 << 20)));
      table.discard();
      seal(draft, SNAPSHOT, people(1, "kept"));
      draft.publish();
    }

    assertThat(paths(LAYOUT.data())).hasSize(1);
  }

  @Test
  void anUnusedDraftTouchesNothing() {
    try (LogDraft draft = feed(drop, "idle").draft(null, 0)) {
      assertThat(draft.table(header(PEOPLE, DELTA), part -> {}).finish().parts()).isEmpty();
    }

    assertThat(directory.resolve("idle")).doesNotExist();
    assertThat(directory.resolve("drop")).doesNotExist();
  }

  @Test
  void ofTwoRacingReadersOnePublishesAndTheOtherLeavesNothing() {
    Position first = publish(reader, SNAPSHOT, "a");
    try (LogDraft winner = reader.draft(first, 0);
        LogDraft loser = reader.draft(first, 0)) {
      seal(winner, DELTA, people(1, "won"));
      seal(loser, DELTA, people(1, "lost"));
      winner.publish();
      assertThatThrownBy(loser::publish).hasMessageContaining("Another reader published");
    }

    assertThat(rows(writer.read(2).orElseThrow())).containsExactly("1|won");
    assertThat(paths(LAYOUT.runs(2))).hasSize(1);
  }

  @Test
  void aReaderThatSleptThroughAPruneCannotForkTheFeed() {
    Position first = publish(reader, SNAPSHOT, "a");
    publish(reader, DELTA, "b");
    publish(reader, SNAPSHOT, "c");
    reader.deleteThrough(2);

    for (Position stale : new Position[] {first, null}) {
      try (LogDraft draft = reader.draft(stale, 0)) {
        assertThatThrownBy(() -> seal(draft, SNAPSHOT, people(1, "late")))
            .hasMessageContaining("Another reader published");
      }
    }
  }

  @Test
  void aValueThatWritersWouldRefuseIsNotPublished() {
    RowBatch batch = people(7, "fine");
    batch.column(0).addLong(8);
    batch.column(1).addBytes(new byte[] {(byte) 0xe9});

    try (LogDraft draft = reader.draft(null, 0)) {
      assertThatThrownBy(() -> seal(draft, SNAPSHOT, batch))
          .hasMessageContainingAll("personnel.employees.surname", "employee_id=8");
    }
  }

  @Test
  void aPrivateDropKeepsItsHeadWhenItsLogsAreDeleted() {
    Position first = publish(reader, SNAPSHOT, "a");
    Position head = publish(reader, DELTA, "b");
    assertThat(reader.serves(null, head)).isTrue();
    assertThat(reader.serves(first, head)).isTrue();

    reader.deleteThrough(2);

    assertThat(paths("")).containsExactly(LAYOUT.heartbeat(), LAYOUT.manifest(2));
    assertThat(reader.head()).contains(head);
    assertThat(reader.serves(head, head)).isTrue();
    assertThat(reader.serves(first, head)).isFalse();
    assertThat(reader.serves(null, head)).isFalse();
  }
}
