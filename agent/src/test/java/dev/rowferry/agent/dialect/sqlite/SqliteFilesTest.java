package dev.rowferry.agent.dialect.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.InvalidInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteFilesTest {
  @TempDir Path folder;

  private Database open(String url, Access access) {
    return Database.open(DatabaseSpec.ofUrl("shop", url, folder), access);
  }

  @Test
  void onlyAWriterCreatesTheFile() {
    assertThatThrownBy(() -> open("sqlite:my shop #1.db", Access.READ))
        .hasMessageContaining("the database is not there");
    assertThat(folder).isEmptyDirectory();

    open("sqlite:my shop #1.db", Access.WRITE).close();

    assertThat(folder.resolve("my shop #1.db")).exists();
    open("jdbc:sqlite:" + folder.resolve("my shop #1.db"), Access.READ).close();
  }

  @Test
  void leavesAFileThatIsNoDatabaseAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("notes.txt"), "id,name\n1,Ann\n");

    assertThatThrownBy(() -> open("sqlite:notes.txt", Access.WRITE))
        .hasMessageContaining("not a database");
    assertThat(file).hasContent("id,name\n1,Ann\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite:", "sqlite::memory:"})
  void needsAFile(String url) {
    assertThatThrownBy(() -> open(url, Access.WRITE))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining("sqlite:FILE");
  }
}
