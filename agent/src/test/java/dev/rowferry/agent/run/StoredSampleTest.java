package dev.rowferry.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.store.row.TableName;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A home, a drop and two databases as format version 1 left them, after one run of a reader and of
 * a writer. They must carry on from there, with no base.
 */
class StoredSampleTest {
  @TempDir Path folder;

  @BeforeEach
  void unpack() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(Path.of("src/test/resources/stored-1.zip"));
        Stream<Path> files = Files.walk(zip.getPath("/"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = folder.resolve(file.toString().substring(1));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    // A reader's folder is named after its drop's address, which is new with each unpacking.
    Path stored = state();
    Path aside = Files.move(stored, folder.resolve("aside.db"));
    run("reader", RunOptions.Flag.DRY_RUN);
    Files.move(aside, state(), StandardCopyOption.REPLACE_EXISTING);
  }

  private Path state() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.endsWith("state.db")).findFirst().orElseThrow();
    }
  }

  @Test
  void stateKeysPositionsAndClaimsCarryOn() throws SQLException {
    assertThat(run("reader").changed()).isFalse();
    assertThat(run("writer").changed()).isFalse();

    execute(
        "source.db",
        "UPDATE item SET name = 'changed' WHERE id = 1; DELETE FROM item WHERE id = 2");
    for (String job : List.of("reader", "writer")) {
      assertThat(run(job).tables())
          .containsExactly(new RunReport.TableCount(TableName.of("item"), 1, 1));
    }
    try (Connection target = connect("target.db")) {
      assertThat(Jdbc.strings(target, "SELECT name FROM item ORDER BY id"))
          .containsExactly("changed", "東京", "not the job's");
    }
  }

  @Test
  void aLaterVersionOfThePositionIsRefusedByName() throws SQLException {
    execute("target.db", "UPDATE rowferry_position SET format_version = 2");
    assertThatThrownBy(() -> run("writer"))
        .hasMessageContainingAll("rowferry_position", "version 2");
  }

  @Test
  void aLaterVersionOfTheStateIsRefusedByName() throws IOException, SQLException {
    execute(state().toString(), "PRAGMA user_version = 2");
    assertThatThrownBy(() -> run("reader")).hasMessageContainingAll("state.db", "version 2");
  }

  private RunReport run(String job, RunOptions.Flag... flags) {
    try (Engine engine = new Engine(Home.at(folder.resolve("home")), Clock.systemUTC())) {
      return engine.run(
          JobParser.parse(folder.resolve(job + ".yaml")), RunOptions.of(flags), Progress.SILENT);
    }
  }

  private Connection connect(String file) throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(file));
  }

  private void execute(String file, String statements) throws SQLException {
    try (Connection connection = connect(file)) {
      Jdbc.execute(connection, List.of(statements.split("; ", -1)));
    }
  }
}
