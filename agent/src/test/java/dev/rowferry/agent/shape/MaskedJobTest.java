package dev.rowferry.agent.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.shape.Sides.Side;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.testing.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MaskedJobTest {
  private static final String MASK = "set: {email: mask_email(email)}";

  @TempDir Path home;

  private Ferry people(Engine from, Engine to) {
    Ferry ferry = new Ferry(from, to, home);
    ferry.source.execute(
        "CREATE TABLE people (id INTEGER PRIMARY KEY, email VARCHAR(20) NOT NULL UNIQUE)",
        "CREATE TABLE logins (id INTEGER PRIMARY KEY, who VARCHAR(20), FOREIGN KEY (who) REFERENCES people (email))",
        "INSERT INTO people VALUES (1, 'mary@example.org'), (2, 'john.doe@example.org')",
        "INSERT INTO logins VALUES (1, 'john.doe@example.org'), (2, NULL)");
    return ferry;
  }

  /** The number of addresses is the system property rowferry.test.addresses. */
  @ParameterizedTest
  @EnumSource(names = {"SOURCE", "SUBSCRIBER"})
  void maskedAddressesStayUniqueAndJoined(Side side) {
    int count = Integer.getInteger("rowferry.test.addresses", 20_000);
    try (Ferry ferry = people(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
      ferry.source.execute(
          "INSERT INTO people SELECT n, lpad(n || '@example.org', 20, 'u') FROM generate_series(3, "
              + count
              + ") n",
          "INSERT INTO logins SELECT id, email FROM people WHERE id > 2");
      Sides.run(ferry, side, "people", MASK);
      assertThat(
              ferry.target.lines(
                  "SELECT count(DISTINCT email), max(length(email)), count(*) FILTER (WHERE email LIKE '%example%') FROM people"))
          .containsExactly(count + "|20|0");
      assertThat(
              ferry.target.lines(
                  "SELECT count(*) FROM logins l JOIN people p ON l.who = p.email AND p.id = greatest(l.id, 2)"))
          .containsExactly("" + (count - 1));
      assertThat(
              ferry.target.lines(
                  "SELECT contype FROM pg_constraint WHERE conrelid = 'logins'::regclass"))
          .contains("f");
      assertThat(Sides.run(ferry, side, "people", MASK).changed()).isFalse();
    }
  }

  @Test
  void masksAreTheSameFromEveryEngine() {
    Set<List<String>> results = new HashSet<>();
    for (Engine engine : List.of(Engine.MYSQL, Engine.POSTGRESQL, Engine.SQLITE)) {
      try (Ferry ferry = people(engine, engine)) {
        Sides.run(
            ferry, Side.SOURCE, "people", "set: {email: mask_email(email), id: mask_digits(id)}");
        results.add(
            ferry.target.lines("SELECT p.id, email FROM people p JOIN logins ON who = email"));
      }
    }
    assertThat(results)
        .singleElement()
        .asString()
        .matches("\\[\\d\\|[a-z]{4}\\.[a-z]{3}@[a-z]{7}\\.[a-z]{3}]")
        .doesNotContain("john");
  }

  @ParameterizedTest
  @CsvSource({"SOURCE, state.db", "SOURCE, jobs", "TARGET, jobs", "SUBSCRIBER, jobs"})
  void aNewColumnOrTableWaitsEvenAfterTheStateIsLost(Side side, String lost) throws IOException {
    try (Ferry ferry = people(Engine.SQLITE, Engine.SQLITE)) {
      Sides.run(ferry, side, "people", MASK);
      ferry.source.execute("ALTER TABLE people ADD ssn VARCHAR(9) DEFAULT '123456789'");
      assertThatThrownBy(() -> Sides.run(ferry, side, "people", MASK))
          .hasMessageContainingAll("people.ssn", "--accept-columns");
      Sides.delete(home, lost);
      assertThatThrownBy(() -> Sides.run(ferry, side, "people", MASK))
          .hasMessageContaining("people.ssn");
      assertThat(ferry.target.rows("SELECT * FROM people").get(0)).hasSize(2);

      String both = "set: {email: mask_email(email), ssn: mask_redact(ssn)}";
      Sides.run(ferry, side, "people", both, Flag.ACCEPT_COLUMNS);
      assertThat(ferry.target.lines("SELECT DISTINCT ssn FROM people")).containsExactly("****");
      assertThat(Sides.run(ferry, side, "people", both).changed()).isFalse();

      ferry.source.execute("CREATE TABLE cards (id INTEGER PRIMARY KEY)");
      Sides.delete(home, lost);
      assertThatThrownBy(() -> Sides.run(ferry, side, "people", both))
          .hasMessageContaining("the table cards");
      assertThat(ferry.target.lines("SELECT name FROM sqlite_master")).doesNotContain("cards");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SOURCE", "TARGET"})
  void aDroppedForeignKeyDoesNotUnmaskItsColumn(Side side) {
    try (Ferry ferry = people(Engine.POSTGRESQL, Engine.SQLITE)) {
      Sides.run(ferry, side, "people", MASK);
      ferry.source.execute(
          "ALTER TABLE logins DROP CONSTRAINT logins_who_fkey",
          "UPDATE logins SET who = 'mary@example.org'");
      assertThatThrownBy(() -> Sides.run(ferry, side, "people", MASK))
          .hasMessageContaining("logins.who");
      assertThat(ferry.target.lines("SELECT who FROM logins"))
          .noneMatch(who -> who.contains("example"));
    }
  }

  @Test
  void aRenamedTableDoesNotSlipPastATargetsMasks() {
    try (Ferry ferry = people(Engine.SQLITE, Engine.SQLITE)) {
      Sides.run(ferry, Side.SUBSCRIBER, "people", MASK);
      ferry.source.execute("ALTER TABLE people RENAME TO persons");
      assertThatThrownBy(() -> Sides.run(ferry, Side.SUBSCRIBER, "people", MASK))
          .hasMessageContaining("the table persons");
    }
  }

  @Test
  void aReaderRecoversItsRecordFromTheFeed() throws IOException {
    try (Ferry ferry = people(Engine.SQLITE, Engine.SQLITE)) {
      String job =
          "source: {connection: from, tables: {people: {%s}}}\npublish: {drop: drop, feed: f}";
      Sides.defineDrop(ferry);
      ferry.run(job.formatted(MASK));
      ferry.source.execute("ALTER TABLE people ADD ssn VARCHAR(9)");
      Sides.delete(home, "jobs");
      assertThatThrownBy(() -> ferry.run(job.formatted(MASK))).hasMessageContaining("people.ssn");
      assertThat(ferry.run(job.formatted(MASK + ", drop: ssn")).sequence()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SOURCE", "TARGET"})
  void aChangedSecretStopsTheRunUntilAResync(Side side) throws IOException {
    try (Ferry ferry = people(Engine.MYSQL, Engine.MYSQL)) {
      Sides.run(ferry, side, "people", MASK);
      List<String> before = ferry.target.lines("SELECT email FROM people");
      Sides.delete(home, "");
      assertThatThrownBy(() -> Sides.run(ferry, side, "people", MASK))
          .hasMessageContaining("mask secret is not the one");
      assertThat(ferry.target.lines("SELECT email FROM people")).isEqualTo(before);
      Sides.run(ferry, side, "people", MASK, Flag.RESYNC);
      assertThat(ferry.target.lines("SELECT email FROM people"))
          .hasSize(2)
          .doesNotContainAnyElementsOf(before);
      assertThat(Sides.run(ferry, side, "people", MASK).changed()).isFalse();
    }
  }

  @Test
  void readsAStoredRecordAndRefusesAnUnknownVersion() {
    List<Shape> shapes =
        List.of(
            Tables.shape(
                Tables.table("t", new Column("id", LogicalType.INT32)),
                "set: {id: mask_digits(id)}"));
    String stored = "1 d6b18f8cbf31fe45 d454bffb76ab";
    assertThat(MaskRecord.next(null, shapes, Tables.SECRET, RunOptions.DEFAULT)).isEqualTo(stored);
    assertThat(MaskRecord.next(stored, shapes, Tables.SECRET, RunOptions.DEFAULT))
        .isEqualTo(stored);
    assertThatThrownBy(() -> MaskRecord.next("2 x", shapes, Tables.SECRET, RunOptions.DEFAULT))
        .hasMessageContaining("format version 2");
  }
}
