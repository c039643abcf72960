package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.Server;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubsetExampleTest {
  private static final Path EXAMPLE = Path.of("../examples/test-data");
  private static final String[] BANK = {
    "CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(20))",
    table("address", "customer"),
    table("account", "customer")
  };

  @TempDir Path folder;

  private static String table(String name, String parent) {
    return "CREATE TABLE %s (id INT PRIMARY KEY, %s_id INT NOT NULL, FOREIGN KEY (%2$s_id) REFERENCES %2$s (id))"
        .formatted(name, parent);
  }

  /** The example's files, with the test's servers in its properties. */
  private static void install(DirectJob job, String name) throws IOException {
    job.cli.write("job.yaml", Files.readString(EXAMPLE.resolve(name)));
    for (var side :
        Map.of("source_db.properties", job.source, "target_db.properties", job.target).entrySet()) {
      Server server = side.getValue().server();
      job.cli.write(
          side.getKey(),
          Files.readString(EXAMPLE.resolve(side.getKey()))
              .replaceFirst(
                  "url=.*",
                  "url=jdbc:mysql://%s:%d/%s"
                      .formatted(server.host(), server.port(), side.getValue().name()))
              .replaceFirst("user=.*", "user=" + server.user())
              .replaceFirst("password=.*", "password=" + server.password()));
    }
  }

  @Test
  void copiesAHundredCustomersWithTheirAddressesAndAccounts() throws IOException {
    try (DirectJob job = new DirectJob(folder, Engine.MYSQL)) {
      job.source.execute(BANK);
      job.target.execute(BANK);
      job.fill("customer", 1000, id -> id + ", 'c" + id + "'");
      job.fill("address", 1000, id -> id + ", " + (1001 - id));
      job.fill("account", 1000, id -> (5000 + id) + ", " + id);
      install(job, "customers.yaml");

      assertThat(job.cli.run("preview", "job.yaml").succeeds().out())
          .containsPattern("customer +100 +root")
          .containsPattern("address +100 +child: address\\(customer_id\\) -> customer\\(id\\)");
      assertThat(job.target.lines("SELECT * FROM customer")).isEmpty();

      assertThat(DirectJob.changes(job.run()))
          .containsExactlyInAnyOrder("customer +100 -0", "address +100 -0", "account +100 -0");
      assertThat(job.target.lines("SELECT count(*), min(id), max(id) FROM customer"))
          .containsExactly("100|251|350");
      for (String table : List.of("address", "account")) {
        assertThat(job.target.lines("SELECT * FROM " + table + " ORDER BY id"))
            .isEqualTo(
                job.source.lines(
                    "SELECT * FROM "
                        + table
                        + " WHERE customer_id BETWEEN 251 AND 350 ORDER BY id"));
      }

      job.source.execute("DELETE FROM account WHERE customer_id IN (1, 300)");
      assertThat(DirectJob.changes(job.run())).containsExactly("account +0 -1");
      job.cli.run("verify", "job.yaml").succeeds();
    }
  }

  @Test
  void fillsFourTablesWhenRelatedAndAllEightWhenFull() throws IOException {
    try (DirectJob job = new DirectJob(folder, Engine.MYSQL)) {
      job.source.execute(
          "CREATE TABLE organization (id INT PRIMARY KEY)",
          "INSERT INTO organization VALUES (1), (2)");
      addChild(job, "department", "organization", 2);
      addChild(job, "employee", "department", 4);
      addChild(job, "project", "department", 4);
      addChild(job, "payroll", "employee", 8);
      for (String table : List.of("address", "attendance", "qualification")) {
        addChild(job, table, "employee", 8);
      }
      install(job, "payroll.yaml");
      String full = Files.readString(folder.resolve("job.yaml"));
      job.cli.write("related.yaml", full.replace("traverse: full", "traverse: related"));

      List<String> related = new ArrayList<>();
      for (JsonNode table :
          job.cli.run("preview", "related.yaml", "--json").succeeds().json().required("tables")) {
        related.add(table.required("name").asText() + " " + table.required("count"));
      }
      assertThat(related)
          .containsExactly("payroll 10", "employee 5", "department 3", "organization 2");

      assertThat(DirectJob.changes(job.run()))
          .containsExactlyInAnyOrder(
              "payroll +10 -0",
              "employee +5 -0",
              "department +3 -0",
              "organization +2 -0",
              "project +6 -0",
              "address +10 -0",
              "attendance +10 -0",
              "qualification +10 -0");
    }
  }

  private static void addChild(DirectJob job, String name, String parent, int parents) {
    job.source.execute(table(name, parent));
    job.fill(name, 2 * parents, id -> id + ", " + (id + 1) / 2);
  }

  @Test
  void drawsReferencesWithNamesThatStayText() {
    try (TestDatabase shop = TestDatabase.create(Engine.SQLITE)) {
      shop.execute(
          "CREATE TABLE \"a\"\"]<b>\" (id INT PRIMARY KEY)",
          "CREATE TABLE child (id INT, \"p|q\" INT REFERENCES \"a\"\"]<b>\" (id))");

      Cli.Result result = new Cli(folder).run("schema", shop.url(), "--mermaid").succeeds();

      assertThat(result.out().lines())
          .containsExactly(
              "flowchart BT",
              "  t0[\"a#34;#93;#60;b#62;\"]",
              "  t1[\"child\"]",
              "  t1 -->|\"p#124;q\"| t0");
    }
  }
}
