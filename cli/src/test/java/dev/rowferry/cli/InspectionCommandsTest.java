package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InspectionCommandsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void schemaListsTablesKeysAndReferences(Engine engine) {
    try (TestDatabase shop = TestDatabase.create(engine)) {
      shop.execute(
          "CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(20))",
          "CREATE TABLE invoice (id INT PRIMARY KEY, buyer INT, FOREIGN KEY (buyer) REFERENCES customer (id))",
          "CREATE VIEW names AS SELECT name FROM customer");
      Cli cli = new Cli(folder);
      cli.write("home/connections.yaml", "connections: {shop: '" + shop.url() + "'}");

      assertThat(cli.run("schema", "shop").succeeds().out())
          .contains("buyer -> customer(id)", "names (view)");
      JsonNode tables =
          cli.run("schema", shop.url(), "--table", "cust*", "--json")
              .succeeds()
              .json()
              .get("tables");
      assertThat(tables).hasSize(1);
      assertThat(tables.at("/0/key/0").asText()).isEqualTo("id");
      assertThat(tables.at("/0/columns/1/name").asText()).isEqualTo("name");
      cli.run("schema", "shop", "--table", "custmer").fails(2, "`custmer`", "`customer`");
      cli.run("schema", "shp").fails(2, "`shp`", "`shop`");
      assertThat(cli.run("connection", "test", "shop").succeeds().out()).contains("ok");
    }
  }

  @Test
  void oneBadConnectionHidesNoOtherAndNoSecretIsShown() {
    try (TestDatabase good = TestDatabase.create(Engine.POSTGRESQL)) {
      Cli cli = new Cli(folder);
      cli.write(
          "home/connections.yaml",
          """
          connections:
            bad: {url: "%s"}
            files: {url: "file:.", write: true}
            good: {url: "%s"}
            unset: {url: "${NOT_SET}"}
          """
              .formatted(good.server().withAccount("ann", "hunter2").url(good.name()), good.url()));

      Cli.Result list = cli.run("connection", "list").succeeds();
      assertThat(list.out()).contains("bad", "files  write", "good", "NOT_SET");
      Cli.Result test =
          cli.run("connection", "test", "bad", "files", "good", "--json").fails(1, "login");
      assertThat(test.json().get("connections").findValuesAsText("status"))
          .containsExactly("failed", "ok", "ok");
      assertThat(list + " " + test).doesNotContain("hunter2", good.server().password());
    }
  }

  @Test
  void aGroupWithoutItsCommandNamesThem() {
    new Cli(folder).run("connection").fails(2, "list, test");
  }
}
