package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestBucket;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the jobs of examples/two-companies, with a home for each party. */
class TwoCompaniesTest {
  private static final Path EXAMPLE = Path.of("../examples/two-companies").toAbsolutePath();
  private static final String PUBLISH = EXAMPLE.resolve("publish.yaml").toString();
  private static final String SUBSCRIBE = EXAMPLE.resolve("subscribe.yaml").toString();

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void writersOnThreeEnginesFollowOneBucketAtTheirOwnPace(TestBucket.Store store) {
    TestBucket bucket = TestBucket.create(store);
    String readOnly =
        store == TestBucket.Store.AZURITE ? bucket.sasConnection("rl") : bucket.connection();
    try (TestDatabase shop = TestDatabase.create(Engine.MYSQL);
        TestDatabase postgres = TestDatabase.create(Engine.POSTGRESQL);
        TestDatabase mariadb = TestDatabase.create(Engine.MARIADB);
        TestDatabase sqlite = TestDatabase.create(Engine.SQLITE)) {
      shop.execute(
          "CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(40))",
          "CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, FOREIGN KEY (customer_id) REFERENCES customer (id))",
          "INSERT INTO customer VALUES (1, 'Zoë'), (2, NULL)",
          "INSERT INTO orders VALUES (0, 1)");
      Cli seller = new Cli(folder.resolve("seller"));
      Cli steady = writer("steady", postgres, readOnly, seller);
      Cli sleeper = writer("sleeper", mariadb, readOnly, seller);
      publishFor(seller, shop, bucket, steady, sleeper);
      seller.run("run", PUBLISH).succeeds();
      sleeper.run("run", SUBSCRIBE).succeeds();

      for (int day = 1; day <= 7; day++) {
        shop.execute(
            "INSERT INTO orders VALUES (%d, 2)".formatted(day),
            "DELETE FROM orders WHERE id = " + (day - 2),
            "UPDATE customer SET name = 'day %d' WHERE id = 2".formatted(day));
        seller.run("run", PUBLISH).succeeds();
        if (day % 3 == 1) {
          steady.run("run", SUBSCRIBE).succeeds();
          assertThat(rows(postgres)).isEqualTo(rows(shop));
        }
      }
      JsonNode lag = sleeper.run("status", SUBSCRIBE, "--json").succeeds().json();
      assertThat(lag.at("/jobs/0/targets/0/logs_behind").asInt()).isEqualTo(7);
      assertThat(sleeper.run("run", SUBSCRIBE, "--json").succeeds().json().get("sequence").asInt())
          .isEqualTo(8);
      assertThat(rows(mariadb)).isEqualTo(rows(shop));

      Cli joiner = writer("joiner", sqlite, readOnly, seller);
      joiner.run("run", SUBSCRIBE).fails(1, key(joiner), "`recipients`");
      publishFor(seller, shop, bucket, steady, sleeper, joiner);
      seller.run("run", PUBLISH).succeeds();
      joiner.run("run", SUBSCRIBE).succeeds();
      assertThat(rows(sqlite)).isEqualTo(rows(shop));

      steady.run("replay", SUBSCRIBE, "--from", "1", "--to", "3").succeeds();
      assertThat(rows(postgres)).containsExactly("1|Zoë", "2|day 2", "1|2", "2|2");
      steady.run("run", SUBSCRIBE).succeeds();
      assertThat(rows(postgres)).isEqualTo(rows(shop));
      joiner.run("feed", "check", SUBSCRIBE).succeeds();
    }
  }

  private Cli writer(String name, TestDatabase target, String bucket, Cli publisher) {
    Cli cli = new Cli(folder.resolve(name));
    cli.write(
        "home/connections.yaml",
        """
        connections:
          reports: {url: '%s', write: true}
          exchange: {%s, publishers: [%s]}
        """
            .formatted(target.url(), bucket, key(publisher)));
    return cli;
  }

  private static void publishFor(Cli seller, TestDatabase shop, TestBucket bucket, Cli... writers) {
    seller.write(
        "home/connections.yaml",
        """
        connections:
          shop: {url: '%s'}
          exchange: {%s, write: true, recipients: %s}
        """
            .formatted(
                shop.url(),
                bucket.connection(),
                Stream.of(writers).map(TwoCompaniesTest::key).toList()));
  }

  private static String key(Cli party) {
    return party.run("key").succeeds().out().strip();
  }

  private static List<String> rows(TestDatabase database) {
    return Stream.of("customer", "orders")
        .flatMap(table -> database.lines("SELECT * FROM " + table + " ORDER BY id").stream())
        .toList();
  }
}
