package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The jobs under examples/ that show files and target options. */
class TargetExamplesTest {
  @TempDir Path folder;

  @Test
  void oneReadFeedsATableAndAFile() throws IOException {
    try (DirectJob job = new DirectJob(folder, Engine.MYSQL, Engine.POSTGRESQL)) {
      job.source.execute(
          "CREATE TABLE customers (id int PRIMARY KEY, last_name varchar(20), first_name varchar(20),"
              + " ssn char(9), city varchar(20), state char(2), zip char(5))");
      job.fill(
          "customers",
          200,
          id ->
              "%d, 'Roe', 'Ann', '12345%04d', 'Town', '%s', '01220'"
                  .formatted(id, id, id % 2 == 0 ? "CA" : "NY"));
      connect(
          job.cli,
          Map.of("crm", job.source.url(), "reports", job.target.url(), "exports", "file:../out"));
      run(job.cli, "reformat/job.yaml");
      assertThat(job.target.lines("SELECT count(*), max(id) FROM customers"))
          .containsExactly("100|100");
      assertThat(personOut())
          .hasSize(51)
          .startsWith("id,ssn,city,state,zip,last_name,first_name")
          .contains("2,0002,Town,CA,01220,Roe,Ann", "100,0100,Town,CA,01220,Roe,Ann");

      job.source.execute("DELETE FROM customers WHERE id = 2");
      run(job.cli, "reformat/job.yaml");
      assertThat(job.target.lines("SELECT count(*), max(id) FROM customers"))
          .containsExactly("100|101");
      assertThat(personOut())
          .hasSize(51)
          .contains("102,0102,Town,CA,01220,Roe,Ann")
          .noneMatch(line -> line.startsWith("2,"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "SQLSERVER"})
  void eventsAreInsertedAndThenUpserted(Engine engine) {
    try (DirectJob job = new DirectJob(folder, Engine.MYSQL, engine)) {
      job.source.execute(
          "CREATE TABLE venue (id int PRIMARY KEY, name varchar(40), city varchar(40))",
          "CREATE TABLE event (id int PRIMARY KEY, venue_id int NOT NULL, name varchar(40),"
              + " status varchar(9), starts_at datetime, last_modified datetime,"
              + " FOREIGN KEY (venue_id) REFERENCES venue (id))",
          "INSERT INTO venue VALUES (1, 'Arena', 'Leeds')",
          "INSERT INTO event VALUES (1, 1, 'Jazz', 'public', '2030-05-01 20:00', '2020-01-01'),"
              + " (2, 1, 'Rehearsal', 'private', '2030-05-02 10:00', '2020-01-01'),"
              + " (3, 1, 'Folk', 'public', '2030-05-03 20:00', '2020-01-01')");
      job.target.execute(
          "CREATE TABLE event_catalogue (event_id int PRIMARY KEY, title varchar(40), starts_at "
              + (engine == Engine.SQLSERVER ? "datetime2" : "timestamp")
              + ", venue varchar(40), city varchar(40), rating int DEFAULT 3)");
      connect(job.cli, Map.of("tickets", job.source.url(), "catalogue", job.target.url()));
      String events = "SELECT event_id, title, venue, city, rating FROM event_catalogue ORDER BY 1";
      run(job.cli, "events/first-load.yaml");
      assertThat(job.target.lines(events))
          .containsExactly("1|Jazz|Arena|Leeds|3", "3|Folk|Arena|Leeds|3");

      run(job.cli, "events/refresh.yaml");
      job.source.execute(
          "UPDATE event SET name = 'Late jazz', last_modified = now() WHERE id = 1",
          "UPDATE event SET name = 'Not stamped' WHERE id = 3",
          "INSERT INTO event VALUES (4, 1, 'Opera', 'public', '2030-06-01 19:00', now())");
      assertThat(DirectJob.changes(run(job.cli, "events/refresh.yaml")))
          .containsExactly("event +2 -0");
      assertThat(job.target.lines(events))
          .containsExactly(
              "1|Late jazz|Arena|Leeds|3", "3|Folk|Arena|Leeds|3", "4|Opera|Arena|Leeds|3");
    }
  }

  @Test
  void aResyncOfOneRegionLeavesTheOthersRows() {
    try (DirectJob job = new DirectJob(folder, Engine.MYSQL, Engine.POSTGRESQL);
        TestDatabase us = TestDatabase.create(Engine.SQLITE)) {
      String create = "CREATE TABLE orders (id int PRIMARY KEY, item varchar(9))";
      job.source.execute(create, "INSERT INTO orders VALUES (1, 'tea'), (2, 'jam')");
      us.execute(create, "INSERT INTO orders VALUES (1, 'pie'), (2, 'soda')");
      connect(
          job.cli,
          Map.of("shop_eu", job.source.url(), "shop_us", us.url(), "warehouse", job.target.url()));
      run(job.cli, "consolidation/eu.yaml");
      run(job.cli, "consolidation/us.yaml");
      job.source.execute("DELETE FROM orders WHERE id = 1");
      job.cli.run("run", example("consolidation/eu.yaml"), "--resync").succeeds();
      assertThat(job.target.lines("SELECT region, id, item FROM orders ORDER BY 1, 2"))
          .containsExactly("eu|2|jam", "us|1|pie", "us|2|soda");
    }
  }

  @Test
  void aRunWithRejectedRowsExitsWith4AndNamesTheirFile() throws IOException {
    try (DirectJob job = new DirectJob(folder, Engine.SQLITE, Engine.POSTGRESQL)) {
      job.target.execute("CREATE TABLE people (id int PRIMARY KEY, born date)");
      job.cli.write("in/people.csv", "id,born\n1,1980-03-14\n2,14/03/1980\n");
      job.cli.write(
          "job.yaml",
          """
          connections: {in: "file:in", to: "%s"}
          source: {connection: in, tables: {people: {file: people.csv, key: id}}}
          targets: {connection: to, max_rejects: 1}
          """
              .formatted(job.target.url()));
      var rejected = job.run().fails(4, "1 row of people").json().required("rejected").get(0);
      assertThat(Path.of(rejected.required("file").asText())).content().contains("14/03/1980");
      assertThat(job.target.lines("SELECT id FROM people")).containsExactly("1");
    }
  }

  private List<String> personOut() throws IOException {
    return Files.readAllLines(folder.resolve("out/personout.csv"));
  }

  private static void connect(Cli cli, Map<String, String> urls) {
    cli.write(
        "home/connections.yaml",
        urls.entrySet().stream()
            .map(e -> "  %s: {url: '%s', write: true}\n".formatted(e.getKey(), e.getValue()))
            .collect(Collectors.joining("", "connections:\n", "")));
  }

  private static Cli.Result run(Cli cli, String name) {
    return cli.run("run", example(name), "--json").succeeds();
  }

  private static String example(String name) {
    return Path.of("../examples", name).toAbsolutePath().toString();
  }
}
