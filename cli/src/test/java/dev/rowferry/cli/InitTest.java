package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitTest {
  @TempDir Path folder;

  private static TestDatabase shop(Engine engine) {
    return TestDatabase.create(engine)
        .execute(
            "CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(20), \"E-Mail\" VARCHAR(30) UNIQUE, email_verified BOOLEAN, updated_at TIMESTAMP)",
            "CREATE TABLE \"odd: #1\" (id INT, name VARCHAR(9))",
            "CREATE TABLE skipped (note VARCHAR(9))",
            "INSERT INTO customers VALUES (1, 'Mary Smith', 'mary@example.org', true, '2024-01-02 03:04:05')",
            "INSERT INTO \"odd: #1\" VALUES (7, 'Lamp')");
  }

  @Test
  void writesAJobThatRunsAndHoldsNoPassword() throws IOException {
    try (TestDatabase source = shop(Engine.POSTGRESQL);
        TestDatabase target = TestDatabase.create(Engine.SQLITE)) {
      Cli cli = new Cli(folder);
      String answers =
          String.join(
              "\n",
              "nowhere",
              source.url(),
              "custmers",
              "customers, 2",
              "",
              "maybe",
              "y",
              "yes",
              target.url(),
              "");
      Cli.Result result = cli.runWithInput(answers, "init").succeeds();
      assertThat(result.err())
          .contains(
              "no connection named `nowhere`",
              "The nearest is `customers`",
              "id (a guess)",
              "name, E-Mail");
      assertThat(result.out())
          .contains("Lamp", "SOURCE_URL", "rowferry run job.yaml")
          .doesNotContain("mary@");
      assertThat(Files.readString(folder.resolve("job.yaml")))
          .contains("      key: [id]\n", "      watermark: updated_at\n", "name: mask_name(name)")
          .doesNotContain(source.server().password(), "skipped", "email_verified");

      cli.env("SOURCE_URL", source.url()).run("run", "job.yaml").succeeds();
      assertThat(target.lines("SELECT * FROM \"odd: #1\"")).containsExactly("7|Lamp");
      assertThat(target.lines("SELECT name, \"E-Mail\" FROM customers"))
          .singleElement()
          .asString()
          .matches("\\w+ \\w+\\|[a-z]{4}@[a-z]{7}\\.[a-z]{3}")
          .doesNotContain("Mary", "example");
      cli.runWithInput(answers, "init").fails(2, "job.yaml already exists");
    }
  }

  @Test
  void leavesSuggestionsAsCommentsUnlessTheyAreTaken() throws IOException {
    try (TestDatabase source = shop(Engine.SQLITE)) {
      Cli cli = new Cli(folder);
      cli.write("home/connections.yaml", "connections: {shop: '" + source.url() + "'}");
      cli.write("jobs/other.txt", "");
      cli.runWithInput("shop\ncust*\n\n\nfile:out\n", "init", "jobs/daily.yaml").succeeds();
      assertThat(Files.readString(folder.resolve("jobs/daily.yaml")))
          .contains("# set:", "# watermark: updated_at");
      cli.run("run", "jobs/daily.yaml").succeeds();
      assertThat(folder.resolve("out/customers.csv")).content().contains("mary@example.org");
    }
  }

  @Test
  void writesNothingIfTheAnswersRunOut() {
    new Cli(folder).runWithInput("", "init").fails(2, "no file was written");
    assertThat(folder.resolve("job.yaml")).doesNotExist();
  }
}
