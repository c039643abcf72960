package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IncrementalExamplesTest {
  @TempDir Path folder;

  private Cli example(String name, TestDatabase source, TestDatabase target) throws IOException {
    Cli cli =
        new Cli(folder)
            .env("SAKILA_URL", source.url())
            .env("SHOP_URL", source.url())
            .env("REPORTS_URL", target.url());
    cli.write("job.yaml", Files.readString(Path.of("../examples", name)));
    return cli;
  }

  private static String run(Cli cli) {
    JsonNode table = cli.run("run", "job.yaml", "--json").succeeds().json().get("tables").get(0);
    return table.get("upserted") + "/" + table.get("deleted");
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLSERVER", "POSTGRESQL"})
  void recentCustomersFollowAndAgeOut(Engine engine) throws IOException {
    try (TestDatabase target = TestDatabase.create(engine);
        TestDatabase source = TestDatabase.create(Engine.MYSQL)) {
      source.execute(
          """
          CREATE TABLE customer (customer_id smallint unsigned AUTO_INCREMENT PRIMARY KEY,
            first_name varchar(45) NOT NULL, active tinyint(1) NOT NULL DEFAULT 1,
            last_update timestamp DEFAULT now() ON UPDATE now())""",
          """
          INSERT INTO customer (first_name, last_update) VALUES ('Mary', now() - INTERVAL 3 YEAR),
            ('Pat', now() - INTERVAL 1 YEAR), ('Linda', now()), ('Barb', now()), ('Liz', now())""");
      Cli cli = example("recent-customers.yaml", source, target);
      assertThat(cli.run("preview", "job.yaml").succeeds().out())
          .contains("Pat")
          .doesNotContain("Mary");
      assertThat(cli.run("ddl", "job.yaml", "--dialect", "sqlserver").succeeds().out())
          .contains("CREATE TABLE [mysql].[customer]");
      cli.run("ddl", "job.yaml", "--execute").succeeds();
      assertThat(run(cli)).isEqualTo("4/0");

      source.execute(
          "INSERT INTO customer (first_name) VALUES ('Zoë')",
          "UPDATE customer SET first_name = 'Lin' WHERE customer_id = 3",
          "DELETE FROM customer WHERE customer_id = 4");
      assertThat(run(cli)).isEqualTo("2/1");

      // A year passes on the source's clock.
      String later = source.lines("SELECT UNIX_TIMESTAMP(now() + INTERVAL 1 YEAR)").get(0);
      cli.env(
          "SAKILA_URL",
          source.url()
              + (source.url().contains("?") ? "&" : "?")
              + "sessionVariables=timestamp="
              + later);
      assertThat(run(cli)).isEqualTo("0/1");
      assertThat(target.lines("SELECT first_name FROM mysql.customer ORDER BY customer_id"))
          .containsExactly("Lin", "Liz", "Zoë");
    }
  }

  @Test
  void aProcedureGoesOnFromAWatermarkThatCanBeSeenAndReset() throws IOException {
    try (TestDatabase source = TestDatabase.create(Engine.MYSQL);
        TestDatabase target = TestDatabase.create(Engine.SQLITE)) {
      source.execute(
          "CREATE TABLE orders (id int PRIMARY KEY, total int, updated_at datetime)",
          "CREATE PROCEDURE orders_since(since datetime) SELECT * FROM orders WHERE updated_at > since",
          "INSERT INTO orders VALUES (1, 5, '2019-01-01'), (2, 5, '2021-01-01'), (3, 5, '2022-01-01')");
      Cli cli = example("change-feeds/procedure.yaml", source, target);
      assertThat(cli.run("preview", "job.yaml").succeeds().out())
          .contains("2021")
          .doesNotContain("2019");
      assertThat(run(cli)).isEqualTo("2/0");
      source.execute("UPDATE orders SET total = 6");
      assertThat(run(cli)).isEqualTo("1/0");

      assertThat(cli.run("watermark", "job.yaml").succeeds().out())
          .contains("orders", "2022-01-01 00:00:00");
      cli.run("watermark", "job.yaml", "--reset", "--json").succeeds();
      assertThat(run(cli)).isEqualTo("1/0");
      assertThat(target.lines("SELECT id, total FROM orders ORDER BY id"))
          .containsExactly("2|6", "3|6");
    }
  }

  @Test
  void aSlidingWindowOfChangeRecordsKeepsATable() throws IOException {
    try (TestDatabase source = TestDatabase.create(Engine.POSTGRESQL);
        TestDatabase target = TestDatabase.create(Engine.MYSQL)) {
      source.execute(
          "CREATE TABLE order_changes (id int, total int, operation text, change_number serial, changed_at timestamptz DEFAULT now())",
          "INSERT INTO order_changes VALUES (1, 5, 'I'), (2, 5, 'I'), (1, 6, 'U')");
      Cli cli = example("change-feeds/window.yaml", source, target);
      assertThat(run(cli)).isEqualTo("2/0");
      source.execute(
          "UPDATE order_changes SET changed_at = now() - interval '2 hours' WHERE id = 1",
          "INSERT INTO order_changes VALUES (2, NULL, 'D'), (3, 7, 'I')");
      assertThat(run(cli)).isEqualTo("1/1");
      assertThat(run(cli)).isEqualTo("0/0");
      assertThat(target.lines("SELECT * FROM orders ORDER BY id")).containsExactly("1|6", "3|7");
    }
  }

  @Test
  void trackedTablesRunOnceTheSourcesScriptHas() throws IOException {
    try (TestDatabase source = TestDatabase.create(Engine.SQLSERVER);
        TestDatabase target = TestDatabase.create(Engine.SQLITE)) {
      source.execute(
          "CREATE TABLE customers (id int PRIMARY KEY)",
          "CREATE TABLE orders (id int PRIMARY KEY)");
      Cli cli = example("change-feeds/tracked.yaml", source, target);
      Cli.Result script = cli.run("ddl", "job.yaml", "--source", "--json").succeeds();
      assertThat(script.out())
          .contains("[customers] ENABLE CHANGE_TRACKING", "@source_name = N'orders'");
      Babelfish.skipBecause(source, "has no change logs");
      cli.run("run", "job.yaml").fails(1, "is off", "ddl --source");

      script
          .json()
          .get("scripts")
          .get(0)
          .get("statements")
          .forEach(sql -> source.execute(sql.asText()));
      run(cli);
      source.execute("INSERT INTO customers VALUES (1)");
      assertThat(run(cli)).isEqualTo("1/0");
    }
  }
}
