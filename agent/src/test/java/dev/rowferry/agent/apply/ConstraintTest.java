package dev.rowferry.agent.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Any change that leaves a target valid applies, and any other is named. */
@ParameterizedClass
@EnumSource(Engine.class)
class ConstraintTest {
  @Parameter Engine engine;
  @TempDir Path home;
  private Ferry ferry;

  @BeforeEach
  void open() {
    ferry = new Ferry(Engine.SQLITE, engine, home);
  }

  @AfterEach
  void close() {
    if (ferry != null) {
      ferry.close();
    }
  }

  private String caseBlindText() {
    return switch (engine) {
      case SQLITE -> "varchar(20) COLLATE NOCASE";
      case POSTGRESQL -> {
        ferry.target.execute(
            "CREATE COLLATION IF NOT EXISTS blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        yield "varchar(20) COLLATE blind";
      }
      default -> "varchar(20)";
    };
  }

  private void families(String rule) {
    String person = "CREATE TABLE person (id int PRIMARY KEY, email varchar(20) NOT NULL%s)";
    String pet = "CREATE TABLE pet (id int PRIMARY KEY, owner int NOT NULL%s)";
    ferry.source.execute(
        person.formatted(""),
        pet.formatted(""),
        "INSERT INTO person VALUES (1, 'a'), (2, 'b')",
        "INSERT INTO pet VALUES (10, 1), (20, 2)");
    ferry.target.execute(
        person.formatted(" UNIQUE, remark varchar(9)"),
        pet.formatted(", FOREIGN KEY (owner) REFERENCES person (id) " + rule));
    ferry.sync();
  }

  @Test
  void keysThatDifferInCaseOrPaddingStayApartInANewTable() {
    ferry.source.execute(
        "CREATE TABLE t (k text PRIMARY KEY, v int)",
        "INSERT INTO t VALUES ('bug', 1), ('Bug', 2), ('bar', 3)");
    ferry.sync();
    ferry.source.execute("INSERT INTO t VALUES ('bar ', 4)");
    if (engine == Engine.SQLSERVER) {
      // No collation there tells trailing spaces apart.
      assertThatThrownBy(ferry::sync).isInstanceOf(Failure.class).hasMessageContaining("'bar '");
      return;
    }
    ferry.sync();
    ferry.source.execute("DELETE FROM t WHERE k = 'Bug'", "UPDATE t SET v = 5 WHERE k = 'bar'");
    ferry.sync();
    assertThat(ferry.target.lines("SELECT k, v FROM t ORDER BY v"))
        .containsExactly("bug|1", "bar |4", "bar|5");
  }

  @Test
  void keysThatTheTargetWouldMergeAreNamed() {
    ferry.source.execute(
        "CREATE TABLE t (k text PRIMARY KEY, v int)",
        "INSERT INTO t VALUES ('bug', 1), ('Bug', 2)");
    ferry.target.execute("CREATE TABLE t (k " + caseBlindText() + " PRIMARY KEY, v int)");
    assertThatThrownBy(ferry::sync).isInstanceOf(Failure.class).hasMessageContaining("'Bug'");
    assertThat(ferry.target.lines("SELECT k FROM t")).isEmpty();

    ferry.source.execute("DELETE FROM t WHERE k = 'Bug'");
    ferry.sync();
    ferry.source.execute("INSERT INTO t VALUES ('BUG', 3)");
    assertThatThrownBy(ferry::sync).isInstanceOf(Failure.class).hasMessageContaining("'BUG'");
    assertThat(ferry.target.lines("SELECT k, v FROM t")).containsExactly("bug|1");
  }

  @Test
  void keyRenamedInCaseKeepsOneRowAndItsChildren() {
    ferry.source.execute(
        "CREATE TABLE p (k text PRIMARY KEY)",
        "CREATE TABLE c (a int, b int, k text, PRIMARY KEY (a, b))",
        "INSERT INTO p VALUES ('abc')",
        "INSERT INTO c VALUES (1, 1, 'abc'), (2, 2, 'abc')");
    ferry.target.execute(
        "CREATE TABLE p (k " + caseBlindText() + " PRIMARY KEY)",
        "CREATE TABLE c (a int, b int, k "
            + caseBlindText()
            + ", PRIMARY KEY (a, b), FOREIGN KEY (k) REFERENCES p (k) ON DELETE CASCADE)");
    ferry.sync();
    ferry.source.execute("UPDATE p SET k = 'ABC'", "UPDATE c SET b = 9, k = 'ABC' WHERE a = 1");
    ferry.sync();
    assertThat(ferry.target.lines("SELECT k FROM p")).containsExactly("ABC");
    assertThat(ferry.target.lines("SELECT a, b, k FROM c ORDER BY a"))
        .containsExactly("1|9|ABC", "2|2|abc");
  }

  @Test
  void swappedUniqueValuesKeepChildrenAndOtherColumns() {
    families("ON DELETE CASCADE");
    ferry.target.execute("UPDATE person SET remark = 'mine' WHERE id = 1");
    ferry.source.execute("UPDATE person SET email = CASE id WHEN 1 THEN 'b' ELSE 'a' END");
    ferry.sync();
    assertThat(ferry.target.lines("SELECT * FROM person ORDER BY id"))
        .containsExactly("1|b|mine", "2|a|NULL");
    assertThat(ferry.target.lines("SELECT * FROM pet ORDER BY id")).containsExactly("10|1", "20|2");
    if (engine != Engine.SQLITE) {
      assertThatThrownBy(() -> ferry.target.execute("INSERT INTO pet VALUES (30, 3)"))
          .hasMessageMatching("(?is).*foreign key.*");
    }
  }

  @Test
  void childMovesToANewParentThatTakesTheOldOnesUniqueValue() {
    families("ON DELETE CASCADE");
    ferry.source.execute(
        "INSERT INTO person VALUES (3, 'a')",
        "UPDATE pet SET owner = 3 WHERE owner = 1",
        "DELETE FROM person WHERE id = 1");
    ferry.sync();
    assertThat(ferry.target.lines("SELECT id, email FROM person ORDER BY id"))
        .containsExactly("2|b", "3|a");
    assertThat(ferry.target.lines("SELECT * FROM pet ORDER BY id")).containsExactly("10|3", "20|2");
  }

  @Test
  void cascadeNeverEatsARowThatTheSourceStillHas() {
    families("ON DELETE CASCADE");
    ferry.source.execute("DELETE FROM person WHERE id = 1");
    assertThatThrownBy(ferry::sync)
        .isInstanceOf(Failure.class)
        .hasMessageContainingAll("pet", "owner=1");
    assertThat(ferry.target.lines("SELECT id FROM pet")).hasSize(2);

    ferry.source.execute("DELETE FROM pet WHERE owner = 1");
    ferry.sync();
    assertThat(ferry.target.lines("SELECT id FROM person")).containsExactly("2");
  }

  @Test
  void cyclesAndSelfReferencesLoadAndChange() {
    String store = "CREATE TABLE store (id int PRIMARY KEY, boss int NOT NULL%s)";
    String staff = "CREATE TABLE staff (id int PRIMARY KEY, store int NOT NULL, mentor int%s)";
    ferry.source.execute(
        store.formatted(""),
        staff.formatted(""),
        "INSERT INTO store VALUES (1, 2)",
        "INSERT INTO staff VALUES (1, 1, 2), (2, 1, NULL)");
    boolean inline = engine == Engine.SQLITE;
    String boss = "FOREIGN KEY (boss) REFERENCES staff (id)";
    ferry.target.execute(
        store.formatted(inline ? ", " + boss : ""),
        staff.formatted(
            ", FOREIGN KEY (store) REFERENCES store (id), FOREIGN KEY (mentor) REFERENCES staff (id)"),
        inline ? "DELETE FROM store" : "ALTER TABLE store ADD " + boss);
    ferry.sync();
    ferry.source.execute(
        "DELETE FROM store",
        "DELETE FROM staff",
        "INSERT INTO store VALUES (5, 6)",
        "INSERT INTO staff VALUES (6, 5, 7), (7, 5, 6)");
    ferry.sync();
    assertThat(ferry.target.lines("SELECT * FROM store")).containsExactly("5|6");
    assertThat(ferry.target.lines("SELECT * FROM staff ORDER BY id"))
        .containsExactly("6|5|7", "7|5|6");
  }

  @Test
  void rowThatBreaksACheckIsNamedAndMendingItUnblocksTheJob() {
    ferry.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 1)");
    ferry.target.execute("CREATE TABLE t (id int PRIMARY KEY, v int CHECK (v < 100))");
    ferry.sync();
    ferry.source.execute("INSERT INTO t VALUES (2, 2), (3, 3), (4, 400), (5, 5)");
    assertThatThrownBy(ferry::sync).isInstanceOf(Failure.class).hasMessageContaining("id=4");
    assertThat(ferry.target.lines("SELECT id FROM t")).containsExactly("1");

    ferry.source.execute("UPDATE t SET v = 4 WHERE id = 4");
    ferry.sync();
    assertThat(ferry.target.lines("SELECT v FROM t ORDER BY id"))
        .containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void identitiesKeepTheSourcesValuesAndMovePastThem() {
    ferry.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int, twice int)",
        "INSERT INTO t VALUES (0, 1, 2), (7, 2, 4)");
    ferry.target.execute(
        switch (engine) {
          case POSTGRESQL ->
              "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v int,"
                  + " twice int GENERATED ALWAYS AS (v * 2) STORED)";
          case SQLSERVER ->
              "CREATE TABLE t (id int IDENTITY PRIMARY KEY, v int, twice AS v * 2, rv rowversion)";
          case SQLITE ->
              "CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, v int, twice int AS (v * 2))";
          default ->
              "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, v int, twice int AS (v * 2))";
        });
    ferry.sync();
    ferry.source.execute("INSERT INTO t VALUES (40, 3, 6)", "UPDATE t SET v = 9 WHERE id = 7");
    ferry.sync();
    ferry.target.execute("INSERT INTO t (v) VALUES (50)");
    assertThat(ferry.target.lines("SELECT id, twice FROM t WHERE id <= 40 ORDER BY id"))
        .containsExactly("0|2", "7|18", "40|6");
    assertThat(ferry.target.lines("SELECT v FROM t WHERE id > 40")).containsExactly("50");
  }

  @Test
  void resyncMendsTheTableInPlace() {
    ferry.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 1), (2, 2)");
    ferry.sync();
    ferry.target.execute(
        "CREATE VIEW w AS SELECT id, v FROM t",
        "UPDATE t SET v = 8 WHERE id = 1",
        "INSERT INTO t VALUES (3, 3)");
    String grants =
        "SELECT grantee FROM information_schema.table_privileges WHERE table_name = 't'";
    if (engine == Engine.POSTGRESQL) {
      ferry.target.execute("GRANT SELECT ON t TO PUBLIC");
    }
    ferry.sync("", Flag.RESYNC);
    assertThat(ferry.target.lines("SELECT * FROM w ORDER BY id")).containsExactly("1|1", "2|2");
    if (engine == Engine.POSTGRESQL) {
      assertThat(ferry.target.lines(grants)).contains("PUBLIC");
    }
  }
}
