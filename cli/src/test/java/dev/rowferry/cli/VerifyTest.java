package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerifyTest {
  private static final String PEOPLE =
      "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), city VARCHAR(20))";

  @TempDir Path folder;

  private static void define(DirectJob job, String tables, String target) {
    job.cli.write(
        "job.yaml",
        """
        connections: {from: "%s", to: "%s"}
        source: {connection: from, tables: %s}
        targets: [{connection: to, %s}]
        """
            .formatted(job.source.url(), job.target.url(), tables, target));
  }

  private DirectJob people(Engine to, String tables, String target) {
    DirectJob job = new DirectJob(folder, Engine.SQLITE, to);
    job.source.execute(PEOPLE);
    job.fill("t", 200, id -> id + ", 'n" + id + "', 'c" + id % 2 + "'");
    define(job, tables, target);
    job.run().succeeds();
    return job;
  }

  private static Cli.Result verify(DirectJob job, String... options) {
    return job.cli.run(
        Stream.concat(Stream.of("verify", "job.yaml", "--json"), Stream.of(options))
            .toArray(String[]::new));
  }

  /** Each as {@code kind key columns}, once the exit code is seen to agree. */
  private static List<String> differences(DirectJob job) {
    Cli.Result result = verify(job);
    List<String> found = new ArrayList<>();
    for (JsonNode table : result.json().path("tables")) {
      if (table.has("problem")) {
        found.add(table.get("problem").asText());
      }
      for (JsonNode row : table.required("differences")) {
        String columns = row.path("columns").toString().replace("\"", "");
        found.add(
            (row.get("kind").asText() + " " + row.get("key").asText() + " " + columns).strip());
      }
    }
    result.fails(found.isEmpty() ? 0 : 3);
    return found;
  }

  private static void repair(DirectJob job, String... options) {
    String[] all = Stream.concat(Stream.of("--repair"), Stream.of(options)).toArray(String[]::new);
    assertThat(verify(job, all).succeeds().json().required("status").asText())
        .isEqualTo("repaired");
    assertThat(differences(job)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void findsASingleAlteredValueAndMendsMissingExtraAndDifferentRows(Engine engine) {
    try (DirectJob job = people(engine, "t", "")) {
      assertThat(differences(job)).isEmpty();

      job.target.execute("UPDATE t SET name = 'N7' WHERE id = 7");
      assertThat(differences(job)).containsExactly("different id=7 [name]");

      job.target.execute(
          "UPDATE t SET name = 'n8 ', city = NULL WHERE id = 8",
          "DELETE FROM t WHERE id = 9",
          "INSERT INTO t VALUES (999, 'x', 'y')");
      assertThat(differences(job))
          .containsExactlyInAnyOrder(
              "missing id=9",
              "extra id=999",
              "different id=7 [name]",
              "different id=8 [name,city]");

      repair(job);
      String all = "SELECT * FROM t ORDER BY id";
      assertThat(job.target.lines(all)).isEqualTo(job.source.lines(all));
      assertThat(DirectJob.changes(job.run())).isEmpty();
    }
  }

  @Test
  void comparesAfterShapingAndWritesOnlyTheRowsThatDiffer() {
    String masked = "{t: {set: {name: mask_name(name)}}}";
    String target = "filter: city = 'c1', rename: {id: nr}, set: {city: upper(city)}, limit: 50";
    try (DirectJob job = people(Engine.POSTGRESQL, masked, target)) {
      assertThat(verify(job).succeeds().json().at("/tables/0/rows").asInt()).isEqualTo(50);
      job.target.execute(
          "UPDATE t SET city = 'c1' WHERE nr = 3", "INSERT INTO t VALUES (101, 'x', 'C1')");
      String others = "SELECT xmin, * FROM t WHERE nr NOT IN (3, 101) ORDER BY nr";
      List<String> before = job.target.lines(others);

      assertThat(job.cli.run("verify", "job.yaml").fails(3).out())
          .containsPattern("different +nr=3: city")
          .containsPattern("extra +nr=101");
      repair(job);

      assertThat(job.target.lines(others)).isEqualTo(before);
    }
  }

  @Test
  void takesAnotherSpellingAsEqualAndAnotherValueAsDifferent() {
    try (DirectJob job = new DirectJob(folder, Engine.MYSQL, Engine.POSTGRESQL)) {
      job.source.execute(
          "CREATE TABLE t (id TIME, code CHAR(5), doc TEXT, amount DECIMAL(9,3), host TEXT, PRIMARY KEY (id, code))",
          """
          INSERT INTO t VALUES ('25:00:00', 'a', '{"b":1e2,  "a":"\\\\u0041"}', 1.5, '0:0::1'),
            ('-00:00:01', 'b', '[1.0]', 2, '10.0.0.1/32')""",
          "CREATE TABLE bag AS SELECT doc, code FROM t");
      job.target.execute(
          "CREATE TABLE t (id interval, code char(9), doc jsonb, amount numeric, host inet, PRIMARY KEY (id, code))",
          "CREATE TABLE bag (doc jsonb, code char(9))");
      define(job, "[t, bag]", "");
      job.run().succeeds();
      assertThat(differences(job)).isEmpty();

      job.target.execute(
          "UPDATE t SET doc = '{\"a\": \"a\", \"b\": 100}', amount = 1.5001, host = '::2' WHERE code = 'a'",
          "UPDATE t SET code = ' b' WHERE code = 'b'");
      assertThat(differences(job))
          .containsExactly(
              "missing id='-00:00:01', code='b'",
              "extra id='-00:00:01', code=' b'",
              "different id='25:00:00', code='a' [doc,amount,host]");
      repair(job);
    }
  }

  @Test
  void matchesKeysAndDocumentsThatTheTargetRespells() {
    try (DirectJob job = new DirectJob(folder, Engine.POSTGRESQL, Engine.MYSQL)) {
      job.source.execute(
          "CREATE TABLE t (id text PRIMARY KEY, doc json)",
          "INSERT INTO t VALUES ('a', '{\"z\":1,\"a\":[1,2]}'), ('b', ' 7 ')");
      job.target.execute("CREATE TABLE t (id varchar(9) PRIMARY KEY, doc json)");
      define(job, "t", "");
      job.run().succeeds();
      assertThat(differences(job)).isEmpty();

      job.target.execute(
          "UPDATE t SET doc = '{\"z\":1,\"a\":[2,1]}' WHERE id = 'a'",
          "UPDATE t SET id = 'B' WHERE id = 'b'");
      assertThat(differences(job))
          .containsExactly("missing id='b'", "extra id='B'", "different id='a' [doc]");
      repair(job);
    }
  }

  @Test
  void aWriterNeedsOnlyTheFeed() {
    try (DirectJob job = new DirectJob(folder, Engine.SQLITE, Engine.POSTGRESQL)) {
      job.source.execute(
          PEOPLE, "INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'x')");
      job.cli.write(
          "reader.yaml",
          "connections: {from: '%s', drop: 'file:drop'}\nsource: from\npublish: {drop: drop, feed: f}"
              .formatted(job.source.url()));
      job.cli.write(
          "job.yaml",
          "connections: {to: '%s', drop: 'file:drop'}\ntargets: to\nsubscribe: {drop: drop, feed: f}"
              .formatted(job.target.url()));
      job.cli.run("run", "reader.yaml").succeeds();
      job.run().succeeds();
      job.source.execute("DELETE FROM t WHERE id = 2", "UPDATE t SET name = 'new' WHERE id = 3");
      job.cli.run("run", "reader.yaml").succeeds();
      job.source.execute("DROP TABLE t");
      verify(job).fails(3, "has yet to apply log 2");
      job.run().succeeds();
      assertThat(differences(job)).isEmpty();

      job.target.execute(
          "UPDATE t SET name = 'c' WHERE id = 3", "INSERT INTO t VALUES (2, 'b', 'x')");
      assertThat(differences(job)).containsExactly("extra id=2", "different id=3 [name]");
      repair(job);

      job.target.execute("DROP TABLE t");
      assertThat(differences(job)).containsExactly("The table is not there");
      repair(job);
      job.cli.run("verify", "reader.yaml").fails(2, "no database among its targets");
    }
  }

  @Test
  void aRepairStopsAtTheDeleteGuard() {
    try (DirectJob job = people(Engine.SQLITE, "t", "")) {
      job.source.execute("DELETE FROM t WHERE id > 5");

      verify(job, "--repair").fails(1, "195 of the 200", "--allow-deletes");
      assertThat(job.target.lines("SELECT count(*) FROM t")).containsExactly("200");

      repair(job, "--allow-deletes");
    }
  }

  @Test
  void aRowThatChangesBackAfterARepairStillArrives() {
    try (DirectJob job = people(Engine.SQLITE, "t", "")) {
      job.source.execute("UPDATE t SET name = 'for now' WHERE id = 1");
      repair(job);
      job.source.execute("UPDATE t SET name = 'n1' WHERE id = 1");

      job.run().succeeds();

      assertThat(job.target.lines("SELECT name FROM t WHERE id = 1")).containsExactly("n1");
    }
  }

  @Test
  void mendsAChangeThatTheWatermarkMissedAndSeesItChangeBack() {
    try (DirectJob job = new DirectJob(folder, Engine.POSTGRESQL, Engine.SQLITE)) {
      job.source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, name text, at timestamp)",
          "INSERT INTO t VALUES (1, 'a', '2020-01-01'), (2, 'b', '2021-01-01')");
      define(job, "{t: {watermark: at}}", "");
      job.run().succeeds();
      job.source.execute("UPDATE t SET name = 'unstamped' WHERE id = 1");
      assertThat(DirectJob.changes(job.run())).isEmpty();

      assertThat(differences(job)).containsExactly("different id=1 [name]");
      repair(job);
      job.source.execute(
          "UPDATE t SET name = 'a' WHERE id = 1", "UPDATE t SET at = '2022-01-01' WHERE id = 1");
      job.run().succeeds();

      assertThat(differences(job)).isEmpty();
    }
  }

  @Test
  void takesTheLastChangeRecordOfEachKey() {
    try (DirectJob job = new DirectJob(folder, Engine.SQLITE)) {
      job.source.execute(
          "CREATE TABLE t (n INT, id INT, op TEXT)",
          "INSERT INTO t VALUES (1, 1, 'I'), (2, 1, 'U'), (3, 2, 'I'), (4, 2, 'D')");
      define(job, "{t: {key: id, changes: {order_by: n, deleted_when: op = 'D'}}}", "");
      job.run().succeeds();
      assertThat(differences(job)).isEmpty();

      job.target.execute("INSERT INTO t VALUES (3, 2, 'I'), (0, 7, 'older than the records')");

      assertThat(differences(job)).containsExactly("extra id=2");
      repair(job);
    }
  }

  @Test
  void countsTheCopiesOfRowsWithoutAKey() {
    try (DirectJob job = new DirectJob(folder, Engine.SQLITE)) {
      job.source.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1), (1), (2), (NULL)");
      define(job, "t", "");
      job.run().succeeds();
      assertThat(differences(job)).isEmpty();

      job.target.execute("UPDATE t SET n = 2 WHERE rowid = (SELECT min(rowid) FROM t WHERE n = 1)");
      assertThat(differences(job)).containsExactly("missing n=1", "extra n=2");
      repair(job);
    }
  }

  @Test
  void leavesAloneTheRowsThatAreNotTheJobs() {
    for (String target : List.of("other_rows: keep", "operation: upsert", "scope: {region: eu}")) {
      try (DirectJob job = people(Engine.SQLITE, "t", target)) {
        String region = target.startsWith("scope") ? ", 'us'" : "";
        job.target.execute("INSERT INTO t VALUES (999, 'x', 'y'" + region + ")");
        assertThat(differences(job)).as(target).isEmpty();

        job.target.execute("DELETE FROM t WHERE id = 1");
        job.source.execute("DELETE FROM t WHERE id = 2");
        assertThat(differences(job)).as(target).hasSize(target.contains("upsert") ? 1 : 2);
        repair(job);
        assertThat(job.target.lines("SELECT name FROM t WHERE id = 999")).containsExactly("x");
      }
    }
  }

  @Test
  void knowsStampedRowsAndKeptValues() {
    try (DirectJob job = people(Engine.POSTGRESQL, "t", "soft_delete: gone, keep_on_null: true")) {
      job.source.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET name = NULL WHERE id = 2");
      job.run().succeeds();
      assertThat(differences(job)).isEmpty();

      job.target.execute(
          "UPDATE t SET gone = NULL WHERE id = 1", "UPDATE t SET gone = now() WHERE id = 3");
      assertThat(differences(job)).containsExactly("missing id=3", "extra id=1");
      repair(job);
      assertThat(job.target.lines("SELECT id FROM t WHERE gone IS NOT NULL")).containsExactly("1");
    }
  }

  @Test
  void reportsWhatItCannotMend() {
    try (DirectJob job = new DirectJob(folder, Engine.SQLITE, Engine.POSTGRESQL)) {
      job.source.execute(PEOPLE, "INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'x')");
      job.target.execute("CREATE TABLE t (id int, name varchar(3), city text)");
      define(job, "t", "drift: stop, max_rejects: 5");
      job.run().succeeds();

      job.target.execute("INSERT INTO t VALUES (NULL, 'n', 'x')");
      assertThat(differences(job)).containsExactly("extra id=NULL");
      repair(job);

      job.source.execute("UPDATE t SET name = 'too long' WHERE id = 1");
      job.target.execute("DELETE FROM t WHERE id = 2");
      assertThat(verify(job, "--repair").fails(3).out()).contains("unfit", "longer than 3");
      assertThat(job.target.lines("SELECT name FROM t")).containsExactlyInAnyOrder("a", "b");

      job.target.execute("INSERT INTO t VALUES (2, 'b', 'x')");
      assertThat(differences(job)).singleElement().asString().contains("same key", "id=2");
    }
  }

  @Test
  void doesNotCallRepairedARowThatATriggerChangesAgain() {
    try (DirectJob job = people(Engine.SQLITE, "t", "")) {
      job.target.execute(
          "DELETE FROM t WHERE id = 1",
          "CREATE TRIGGER shout AFTER INSERT ON t BEGIN UPDATE t SET name = upper(name) WHERE id = new.id; END");

      verify(job, "--repair").fails(3, "still differ");
    }
  }

  @Test
  void findsAValueThatIsNotOfItsColumnsType() {
    try (DirectJob job = new DirectJob(folder, Engine.SQLITE)) {
      job.source.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 1), (2, 2)");
      define(job, "t", "");
      job.run().succeeds();

      job.target.execute("UPDATE t SET n = 'two' WHERE id = 2");

      assertThat(differences(job)).singleElement().asString().contains("A value of n", "id=2");
      repair(job);
    }
  }
}
