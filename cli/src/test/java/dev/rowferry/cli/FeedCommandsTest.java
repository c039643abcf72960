package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class FeedCommandsTest {
  @TempDir Path folder;
  private final TestDatabase source = TestDatabase.create(Engine.SQLITE);
  private final TestDatabase target = TestDatabase.create(Engine.SQLITE);
  private Cli cli;

  @BeforeEach
  void publishABaseAndADelta() {
    cli = new Cli(folder);
    cli.write(
        "home/connections.yaml",
        """
        connections:
          shop: {url: '%s'}
          copy: {url: '%s', write: true}
          drop: {url: 'file:../drop', write: true}
          locked: {url: 'file:../drop'}
        """
            .formatted(source.url(), target.url()));
    cli.write("out.yaml", "source: shop\npublish: {drop: drop, feed: shop}");
    cli.write("in.yaml", "subscribe: {drop: locked, feed: shop}\ntargets: copy");
    source.execute(
        "CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT)",
        "CREATE TABLE \"../up\" (id INTEGER PRIMARY KEY)",
        "INSERT INTO item VALUES (1, 'a'), (2, NULL)");
    cli.run("run", "out.yaml").succeeds();
    source.execute("DELETE FROM item WHERE id = 1", "INSERT INTO item VALUES (3, '=x,y')");
    cli.run("run", "out.yaml").succeeds();
  }

  @AfterEach
  void dropDatabases() {
    source.close();
    target.close();
  }

  @Test
  void listAndShowLetAPersonSeeWhatALogHolds() {
    assertThat(cli.run("feed", "list", "file:drop").succeeds().out())
        .containsPattern("shop +2 +2 ");
    assertThat(cli.run("feed", "show", "in.yaml").succeeds().out())
        .containsSubsequence("1  base", "2  changes");
    assertThat(cli.run("feed", "show", "drop", "shop", "--log", "2").succeeds().out())
        .containsSubsequence(
            "item: delta, 1 upserted, 1 deleted", "name text", "+  3   =x,y", "-  1");
    JsonNode log = cli.run("feed", "show", "drop", "--log", "1", "--json").succeeds().json();
    assertThat(log.findValues("rows").toString()).contains("[[\"1\",\"a\"],[\"2\",null]]");

    cli.run("feed", "show", "drop", "--log", "9").fails(2, "no log 9");
    cli.run("feed", "show", "drop", "shpo").fails(1, "Nothing has been published", "shop");
    cli.run("feed", "show", "drop", "../home").fails(2, "cannot be named");
  }

  @Test
  void exportWritesFilesWhoseNamesStayInTheFolder() {
    cli.run("feed", "export", "drop", "--to", "out", "--format", "jsonl").succeeds();
    cli.run("feed", "export", "drop", "--to", "out", "--log", "2").succeeds();

    assertThat(new LocalFolder(folder.resolve("out")).list(""))
        .extracting(Folder.Entry::path)
        .containsExactly("1/___up.jsonl", "1/item.jsonl", "2/item.csv", "2/item.deleted.csv");
    assertThat(folder.resolve("out/2/item.csv")).hasContent("id,name\n3,\"'=x,y\"");
    assertThat(folder.resolve("out/2/item.deleted.csv")).hasContent("id\n1");
  }

  @Test
  void checkFindsEveryFault() {
    assertThat(cli.run("feed", "check", "drop").succeeds().out())
        .contains("Logs: 2. Rows: 4. Faults: 0.");
    cli.run("run", "out.yaml", "--resync").succeeds();
    Folder drop = new LocalFolder(folder.resolve("drop"));
    drop.replace(drop.list("shop/data/").get(0).path(), new byte[3]);
    drop.delete("shop/log/00000000000000000002.manifest");

    cli.run("feed", "check", "drop").fails(1, "cut short", "Log 2 of feed shop");
  }

  @Test
  void pruneNeedsATimeAndTheRightToWriteAndSparesTheNewestBase() {
    cli.run("feed", "prune", "drop").fails(2, "--keep");
    cli.run("feed", "prune", "locked", "--keep", "0s").fails(2, "read-only");
    assertThat(pruned("0s")).isZero();
    cli.run("run", "out.yaml", "--resync").succeeds();
    assertThat(pruned("1d")).isZero();
    assertThat(cli.run("feed", "prune", "drop", "--keep", "0s", "--dry-run").out())
        .contains("to delete: 2");

    assertThat(pruned("0s")).isEqualTo(2);

    assertThat(cli.run("feed", "check", "drop").succeeds().out()).contains("Logs: 1.");
  }

  private int pruned(String keep) {
    return cli.run("feed", "prune", "drop", "--keep", keep, "--json")
        .succeeds()
        .json()
        .get("deleted")
        .asInt();
  }

  @Test
  void rotatedAndExportedKeysStillReadOldLogsElsewhere() {
    String old = cli.run("key").succeeds().out();
    String rotated = cli.run("key", "rotate").succeeds().out();
    assertThat(rotated).isNotEqualTo(old).hasLineCount(1);
    Cli other = new Cli(folder).env("ROWFERRY_HOME", folder.resolve("other").toString());
    other.run("feed", "check", "file:drop").fails(1, old.strip());

    cli.run("key", "export", "keys.txt").succeeds();
    cli.run("key", "export", "keys.txt").fails(2, "exists");
    assertThat(folder.resolve("keys.txt")).hasContent(cli.run("key", "export").out());
    assertThat(other.run("key", "import", "keys.txt").succeeds().out()).isEqualTo(rotated);

    assertThat(other.run("feed", "check", "file:drop").succeeds().out()).contains("Rows: 4");
    other.runWithInput(old, "key", "import").fails(2, "does not hold");
  }

  @Test
  void statusShowsLagAndFailsWhileAJobIsFailingOrStale() {
    JsonNode waiting = cli.run("status", "in.yaml", "--json").succeeds().json();
    assertThat(waiting.at("/jobs/0/targets/0/logs_behind").asInt()).isEqualTo(2);
    cli.run("run", "in.yaml").succeeds();
    assertThat(cli.run("status", "in.yaml").succeeds().out()).containsPattern("copy +2 +0");
    assertThat(cli.run("status").succeeds().out())
        .containsPattern("in +ok")
        .containsPattern("out +ok");

    Folder drop = new LocalFolder(folder.resolve("drop"));
    drop.delete("shop/heartbeat");
    cli.write("in.yaml", "subscribe: {drop: locked, feed: shop, stale_after: 1h}\ntargets: copy");
    assertThat(cli.run("status", "in.yaml", "--json").fails(1).json().get("status").asText())
        .isEqualTo("stale");
    cli.run("run", "in.yaml").fails(1, "is stale");
    assertThat(cli.run("status").fails(1).out()).containsPattern("in +failing");

    assertThat(cli.run("status", "--forget", "in").succeeds().out()).doesNotContain("failing");
  }

  @Test
  void statusShowsADirectJobsTargets() {
    cli.write("direct.yaml", "source: shop\ntargets: copy\nevery: 1h");
    cli.run("run", "direct.yaml").succeeds();

    JsonNode job = cli.run("status", "direct.yaml", "--json").succeeds().json().at("/jobs/0");

    assertThat(job.get("targets").toString())
        .isEqualTo("[{\"connection\":\"copy\",\"sequence\":1,\"logs_behind\":0}]");
    assertThat(Instant.parse(job.get("next_run").asText()))
        .isAfter(Instant.now().plusSeconds(3000));
  }

  @Test
  void statusReadsRecordsOfVersion1AndRefusesLaterOnes() {
    String record =
        "name=old\nstarted=2024-01-01T00\\:00\\:00Z\nsucceeded=2024-01-01T00\\:00\\:05Z\nsequence=7\n";
    cli.write("home/status/old.properties", "version=1\n" + record);
    assertThat(cli.run("status").succeeds().out())
        .containsPattern("old +ok +2024-01-01T00:00:05Z +7");

    cli.write("home/status/old.properties", "version=2\n" + record);
    cli.run("status").fails(1, "version 2");
  }

  @Test
  @Timeout(120)
  void followKeepsATargetUpToDateAndStopsCleanlyOnSigterm() throws Exception {
    cli.write("in.yaml", "subscribe: {drop: locked, feed: shop}\ntargets: copy\nevery: 1s");
    try (Cli.Running follower = cli.start("run", "in.yaml", "--follow", "--json")) {
      awaitOutput(follower, "\"sequence\":2");
      source.execute("INSERT INTO item VALUES (4, 'later')");
      cli.run("run", "out.yaml").succeeds();
      awaitOutput(follower, "\"sequence\":3");

      follower.process().destroy();

      assertThat(follower.await().succeeds().err()).contains("Stopped").doesNotContain("error");
    }
    assertThat(target.lines("SELECT id FROM item ORDER BY id")).containsExactly("2", "3", "4");
  }

  private static void awaitOutput(Cli.Running command, String text) throws Exception {
    while (!Files.readString(command.outFile()).contains(text)) {
      assertThat(command.process().isAlive()).as(Files.readString(command.errFile())).isTrue();
      Thread.sleep(50);
    }
  }

  @Test
  @Timeout(60)
  void followAndReplayRefuseJobsThatTheyCannotServe() {
    cli.run("run", "out.yaml", "--follow").fails(2, "`schedule` or `every`");
    cli.write("typo.yaml", "subscribe: {drop: dorp, feed: shop}\ntargets: copy");
    cli.run("run", "typo.yaml", "--follow").fails(2, "no connection named `dorp`");
    cli.run("replay", "out.yaml", "--from", "1").fails(2, "no `subscribe`");
  }
}
