package dev.rowferry.cli;

import static dev.rowferry.cli.DirectJob.changes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whose rows a target holds. */
class SyncIdentityTest {
  private static final String CREATE = "CREATE TABLE t (id INT PRIMARY KEY)";
  private static final String COUNT = "SELECT count(*) FROM t";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void losingTheStateWhileTheSourceIsEmptyDoesNotWipeTheTarget(Engine engine) throws IOException {
    try (DirectJob job = new DirectJob(folder, engine)) {
      job.source.execute(CREATE);
      job.fill("t", 200, String::valueOf);
      job.sync().succeeds();

      Files.move(job.cli.home(), folder.resolve("lost"));
      job.source.execute("DELETE FROM t");
      job.sync().fails(1, "--allow-deletes");
      job.sync().fails(1, "--allow-deletes");
      assertThat(job.target.lines(COUNT)).containsExactly("200");

      job.fill("t", 150, String::valueOf);
      job.sync().succeeds();
      assertThat(job.target.lines(COUNT)).containsExactly("150");
      assertThat(changes(job.sync())).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aJobOfTheSameNameWithAnotherSourceIsRefusedUntilItAdopts(Engine engine) {
    try (DirectJob job = new DirectJob(folder, engine);
        TestDatabase other = TestDatabase.create(engine)) {
      job.source.execute(CREATE, "INSERT INTO t VALUES (1), (2)");
      other.execute(CREATE, "INSERT INTO t VALUES (3)");
      job.define("t").run().succeeds();

      job.define(other.url(), "t").run().fails(1, "--adopt");
      assertThat(job.target.lines("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
      assertThat(changes(job.define("t").run())).isEmpty();

      job.define(other.url(), "t").run("--adopt").succeeds();
      assertThat(job.target.lines("SELECT id FROM t")).containsExactly("3");
      job.define("t").run().fails(1, "--adopt");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTableWithOtherRowsIsTouchedOnlyAsTold(Engine engine) {
    try (DirectJob job = new DirectJob(folder, engine)) {
      job.source.execute(CREATE, "INSERT INTO t VALUES (1)");
      job.target.execute(CREATE, "INSERT INTO t VALUES (7)");
      assertThat(job.sync().err()).contains("other_rows");
      assertThat(job.target.lines("SELECT id FROM t")).containsExactly("7");

      job.sync("--other-rows", "keep").succeeds();
      assertThat(job.target.lines("SELECT id FROM t ORDER BY id")).containsExactly("1", "7");
    }
  }
}
