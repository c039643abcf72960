package dev.rowferry.cli;

import static dev.rowferry.cli.DirectJob.changes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JobCommandsTest {
  @TempDir Path folder;

  private DirectJob open(Engine target) {
    DirectJob job = new DirectJob(folder, Engine.SQLITE, target);
    job.source.execute(
        "CREATE TABLE a (id INT PRIMARY KEY, name VARCHAR(9))",
        "INSERT INTO a VALUES (1, 'Ann'), (2, NULL), (3, 'Cy')",
        "CREATE TABLE b (id INT PRIMARY KEY)",
        "INSERT INTO b VALUES (1)");
    return job.define("[a, b]");
  }

  @Test
  void theDemoMovesOnlyChangesAndLeavesTheHomeAlone() {
    Cli cli = new Cli(folder);
    assertThat(cli.run("demo").succeeds().out())
        .containsSubsequence(
            "21,000 upserted, 0 deleted",
            "4 upserted, 2 deleted",
            "same 20,999 rows",
            "courier holds the same 20,999",
            "auditor holds the same 20,999");
    assertThat(cli.home()).doesNotExist();
  }

  @Test
  void aRunPrintsASummaryOrOneObject() {
    try (DirectJob job = open(Engine.SQLITE)) {
      assertThat(job.run().succeeds().out())
          .isEqualToIgnoringWhitespace(
              """
              {"status": "ok", "sequence": 1, "tables": [
                {"name": "a", "upserted": 3, "deleted": 0}, {"name": "b", "upserted": 1, "deleted": 0}]}
              """);
      job.source.execute("DELETE FROM a WHERE id = 3");
      assertThat(job.cli.run("run", "job.yaml").succeeds().out())
          .containsPattern("a +0 +1\n")
          .contains("0 upserted, 1 deleted");
      assertThat(job.cli.run("run", "job.yaml").succeeds().out()).contains("Nothing had changed");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDryRunCountsAndChangesNothing(Engine engine) {
    try (DirectJob job = open(engine)) {
      assertThat(changes(job.run("--dry-run"))).containsExactly("a +3 -0", "b +1 -0");
      assertThat(job.cli.run("schema", job.target.url(), "--json").json().get("tables")).isEmpty();
      job.run().succeeds();

      job.source.execute("DELETE FROM a WHERE id = 3");
      assertThat(changes(job.run("--dry-run"))).containsExactly("a +0 -1");
      assertThat(job.target.rows("SELECT * FROM a")).hasSize(3);
      assertThat(changes(job.run())).containsExactly("a +0 -1");
    }
  }

  @Test
  void aResyncMendsOnlyTheTablesThatItNames() {
    try (DirectJob job = open(Engine.SQLITE)) {
      job.run().succeeds();
      job.target.execute("UPDATE a SET name = 'wrong'", "UPDATE b SET id = 9");
      job.run("--resync", "--table", "c").fails(2, "`c`");
      assertThat(changes(job.run("--resync", "--table", "a"))).containsExactly("a +3 -0");
      assertThat(job.target.lines("SELECT name FROM a ORDER BY id"))
          .containsExactly("Ann", "NULL", "Cy");
      assertThat(job.target.lines("SELECT * FROM b")).containsExactly("9");
    }
  }

  @Test
  void syncKeepsAStateForEachTargetAndTakesMoreTablesLater() {
    try (DirectJob job = open(Engine.SQLITE)) {
      String from = job.source.url();
      assertThat(changes(job.sync("--table", "a"))).containsExactly("a +3 -0");
      job.cli.run("sync", "--from", from, "--to", "sqlite:other.db", "--exclude", "a").succeeds();
      assertThat(changes(job.sync())).containsExactly("b +1 -0");
      assertThat(
              changes(
                  job.cli.run(
                      "sync",
                      "--from",
                      from,
                      "--to",
                      "sqlite:./other.db",
                      "--table",
                      "b",
                      "--json")))
          .isEmpty();
    }
  }

  @Test
  void previewShowsRowsAndTypes() {
    try (DirectJob job = open(Engine.SQLITE)) {
      assertThat(job.cli.run("preview", "job.yaml").succeeds().out())
          .contains("a (key: id)", "Ann", "NULL");
      JsonNode a =
          job.cli.run("preview", "job.yaml", "--rows", "2", "--json").json().at("/tables/0");
      assertThat(a.get("rows").toString()).isEqualTo("[[\"1\",\"Ann\"],[\"2\",null]]");
      assertThat(a.at("/columns/1/type").asText()).startsWith("text");
      job.cli.run("preview", "job.yaml", "--rows", "-1").fails(2, "--rows");
    }
  }

  @ParameterizedTest
  @EnumSource
  void theScriptRunsAsPrintedAndAJobThenFillsItsTables(Engine engine) {
    try (DirectJob job = open(engine)) {
      job.target.execute(job.cli.run("ddl", "job.yaml").succeeds().out().split(";\n", 0));
      assertThat(job.target.rows("SELECT * FROM a")).isEmpty();
      job.run().succeeds();

      assertThat(job.cli.run("ddl", "job.yaml", "--execute").succeeds().out()).isEmpty();
      assertThat(job.target.rows("SELECT * FROM a")).hasSize(3);

      job.cli.run("ddl", "job.yaml", "--execute", "--recreate").succeeds();
      assertThat(job.target.rows("SELECT * FROM a")).isEmpty();
      job.run().succeeds();
      assertThat(job.target.rows("SELECT * FROM a")).hasSize(3);
    }
  }

  @Test
  void aDialectNeedsNoTarget() {
    try (DirectJob job = open(Engine.SQLITE)) {
      assertThat(job.cli.run("ddl", "job.yaml", "--dialect", "oracle").succeeds().out())
          .contains("CREATE TABLE", "NUMBER");
      job.cli.run("ddl", "job.yaml", "--dialect", "orakle").fails(2, "`oracle`");
      job.cli.run("ddl", "job.yaml", "--dialect", "oracle", "--execute").fails(2, "--execute");
    }
  }
}
