package dev.rowferry.agent.subset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rowferry.agent.connect.Explorer;
import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SubsetTest {
  private static final String[] TANGLE = {
    "CREATE TABLE region (country CHAR(2), code INT, PRIMARY KEY (country, code))",
    "CREATE TABLE store (id INT PRIMARY KEY, manager INT, tag VARCHAR(9) NOT NULL UNIQUE)",
    """
    CREATE TABLE staff (id INT PRIMARY KEY, boss INT, store INT NOT NULL,
      FOREIGN KEY (boss) REFERENCES staff (id), FOREIGN KEY (store) REFERENCES store (id))""",
    "ALTER TABLE store ADD FOREIGN KEY (manager) REFERENCES staff (id)",
    """
    CREATE TABLE customer (id INT PRIMARY KEY, tag VARCHAR(9), country CHAR(2), code INT,
      FOREIGN KEY (tag) REFERENCES store (tag),
      FOREIGN KEY (country, code) REFERENCES region (country, code))""",
    """
    CREATE TABLE visit (host INT, guest INT,
      FOREIGN KEY (host) REFERENCES customer (id), FOREIGN KEY (guest) REFERENCES customer (id))"""
  };

  @TempDir Path home;

  private static String job(String subset, String target) {
    return "source: {connection: from, subset: {%s}}\ntargets: [{connection: to, %s}]"
        .formatted(subset, target);
  }

  private static void fillTangle(TestDatabase source) {
    source.execute(TANGLE);
    source.execute(
        "INSERT INTO region VALUES ('de', 1), ('de', 2), ('fr', 1)",
        "INSERT INTO store VALUES (1, NULL, 'a'), (2, NULL, 'b'), (3, NULL, 'c')",
        "INSERT INTO staff VALUES (1, NULL, 2), (4, NULL, 3), (5, NULL, 1)",
        "INSERT INTO staff VALUES (2, 1, 1)",
        "INSERT INTO staff VALUES (3, 2, 1)",
        "UPDATE store SET manager = 3 WHERE id = 1",
        """
        INSERT INTO customer VALUES (1, 'a', 'de', 2), (2, NULL, 'fr', NULL), (3, 'c', 'fr', 1),
          (4, NULL, NULL, NULL)""",
        "INSERT INTO visit VALUES (1, 2), (1, 2), (1, 4), (4, 3)");
  }

  private static void assertTangle(TestDatabase target) {
    assertThat(target.lines("SELECT id FROM customer")).containsExactlyInAnyOrder("1", "2", "4");
    assertThat(target.lines("SELECT * FROM region")).containsExactly("de|2");
    assertThat(target.lines("SELECT id FROM store")).containsExactlyInAnyOrder("1", "2");
    assertThat(target.lines("SELECT id FROM staff")).containsExactlyInAnyOrder("1", "2", "3");
    assertThat(target.lines("SELECT * FROM visit")).containsExactlyInAnyOrder("1|2", "1|2", "1|4");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SQLITE")
  void loadsCyclesAndCompositeReferencesWithConstraintsOn(Engine engine) {
    try (Ferry ferry = new Ferry(engine, engine, home)) {
      Babelfish.skipBecause(ferry.target, "cannot suspend a foreign key");
      fillTangle(ferry.source);
      ferry.target.execute(TANGLE);

      ferry.run(job("root: customer, limit: 50%", "create: never"));

      assertTangle(ferry.target);
    }
  }

  @ParameterizedTest
  @CsvSource({"POSTGRESQL, MYSQL", "POSTGRESQL, SQLITE", "SQLSERVER, POSTGRESQL"})
  void createsTheSchemaOnAnotherEngine(Engine from, Engine to) {
    assumeTrue(TestDatabase.available(from), "needs " + from.title());
    try (Ferry ferry = new Ferry(from, to, home)) {
      fillTangle(ferry.source);

      ferry.run(job("root: customer, limit: 50%", "create: all"));

      assertTangle(ferry.target);
      DatabaseSpec target = DatabaseSpec.ofUrl("to", ferry.target.url(), home);
      assertThat(Explorer.tables(target)).flatMap(Explorer.Found::references).hasSize(7);
    }
  }

  @Test
  void movesOnlyWhatChanged() {
    try (Ferry ferry = new Ferry(Engine.MYSQL, Engine.POSTGRESQL, home)) {
      fillTangle(ferry.source);
      String job =
          job("root: customer, where: 'customer.id IN (1, 3)', skip: visit", "create: all");
      ferry.run(job);
      ferry.source.execute("UPDATE customer SET code = NULL WHERE id = 3");

      RunReport report = ferry.run(job);

      assertThat(report.tables())
          .filteredOn(table -> table.upserted() + table.deleted() > 0)
          .extracting(table -> table.table() + " " + table.upserted() + " " + table.deleted())
          .containsExactlyInAnyOrder("customer 1 0", "region 0 1");
      assertThat(ferry.target.lines("SELECT * FROM region")).containsExactly("de|2");
    }
  }

  @Test
  void followsReferencesIntoOtherSchemasAndInAnotherCase() {
    try (TestDatabase other = TestDatabase.create(Engine.MYSQL);
        Ferry ferry = new Ferry(Engine.MYSQL, Engine.POSTGRESQL, home)) {
      other.execute(
          "CREATE TABLE land (code VARCHAR(2) PRIMARY KEY)",
          "INSERT INTO land VALUES ('de'), ('fr')");
      ferry.source.execute(
          "CREATE TABLE town (id INT PRIMARY KEY, land VARCHAR(2), FOREIGN KEY (land) REFERENCES %s.land (code))"
              .formatted(other.name()),
          "INSERT INTO town VALUES (1, 'DE'), (2, 'de'), (3, 'fr')");

      ferry.run(job("root: town, limit: 2", ""));

      assertThat(ferry.target.lines("SELECT * FROM " + other.name() + ".land"))
          .containsExactly("de");
    }
  }

  @Test
  void masksFollowARelation() {
    try (Ferry ferry = new Ferry(Engine.SQLITE, Engine.SQLITE, home)) {
      ferry.source.execute(
          "CREATE TABLE customer (email VARCHAR(60) PRIMARY KEY)",
          "CREATE TABLE note (id INT PRIMARY KEY, author VARCHAR(60))",
          "INSERT INTO customer VALUES ('ann@example.com'), ('bob@example.com')",
          "INSERT INTO note VALUES (1, 'ann@example.com'), (2, 'bob@example.com')");

      ferry.run(
          """
          source:
            connection: from
            subset: {root: customer, limit: 1, relations: {from: note.author, to: customer.email}}
            tables: {customer: {set: {email: mask_email(email)}}}
          targets: [{connection: to, create: all}]""");

      assertThat(ferry.target.lines("SELECT author FROM note"))
          .hasSize(1)
          .isEqualTo(ferry.target.lines("SELECT email FROM customer"))
          .doesNotContain("ann@example.com");
      assertThat(ferry.target.lines("PRAGMA foreign_key_list(note)")).isEmpty();
    }
  }

  @Test
  void followsManyValuesOfARelationThatHasNoIndex() {
    try (Ferry ferry = new Ferry(Engine.POSTGRESQL, Engine.POSTGRESQL, home)) {
      ferry.source.execute(
          "CREATE TABLE customer (id bigint PRIMARY KEY)",
          "INSERT INTO customer SELECT generate_series(1, 6000)",
          "INSERT INTO customer VALUES (-5000000000)",
          "CREATE TABLE note (id int PRIMARY KEY, ref int)",
          "INSERT INTO note SELECT n, n / 2 FROM generate_series(1, 13000) n",
          "CREATE TABLE tag (id int PRIMARY KEY, ref int)",
          "CREATE INDEX ON tag (ref)",
          "INSERT INTO tag SELECT * FROM note");

      ferry.run(
          job(
              """
              root: customer, limit: 5001, relations: [{from: note.ref, to: customer.id},
                {from: tag.ref, to: customer.id}]""",
              "create: all"));

      for (String table : List.of("note", "tag")) {
        assertThat(ferry.target.lines("SELECT count(*), min(ref), max(ref) FROM " + table))
            .containsExactly("10000|1|5000");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          root: custmer                                        | subset.root     | customer
          root: '*'                                            | subset.root     | matches 5 tables
          root: customer, where: customer.idd > 2              | subset.where    | idd
          root: customer, where: id > 2 ADN id < 4             | subset.where    | ADN
          root: visit, limit: 1                                | subset.limit    | no key
          root: customer, skip: customer                       | root            | skipped
          root: customer, skip: visits                         | subset.skip     | visit
          root: customer, whole: regio                         | subset.whole    | region
          root: store, relations: {from: visi.host, to: staff.id}  | subset.relations | visit
          root: store, relations: {from: visit.hst, to: staff.id}  | no column `hst`  | host
          root: store, relations: {from: visit.host, to: store.tag} | visit.host      | same kind
          """)
  void refusesAWrongJobBeforeWritingAnything(String subset, String place, String words) {
    try (Ferry ferry = new Ferry(Engine.POSTGRESQL, Engine.SQLITE, home)) {
      ferry.source.execute(TANGLE);

      assertThatThrownBy(() -> ferry.run(job(subset, "")))
          .isInstanceOf(InvalidInput.class)
          .hasMessageContainingAll(place, words);

      assertThat(ferry.target.lines("SELECT name FROM sqlite_master")).isEmpty();
    }
  }
}
