package dev.rowferry.store.folder;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.InvalidInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFolderTest extends FolderContract {
  @TempDir Path directory;

  @Override
  Folder emptyFolder() {
    return new LocalFolder(directory.resolve("drop"));
  }

  @Test
  void doesNotFollowALinkOutOfTheFolder() throws IOException {
    Path outside = Files.createDirectory(directory.resolve("outside"));
    Files.writeString(outside.resolve("private"), "x");
    folder.replace("first", bytes("x"));
    Files.createSymbolicLink(directory.resolve("drop/link"), outside);

    assertThatThrownBy(() -> folder.read("link/private", 1)).isInstanceOf(InvalidInput.class);
    assertThatThrownBy(() -> folder.delete("link/private")).isInstanceOf(InvalidInput.class);
    assertThatThrownBy(() -> folder.create("link/new", bytes("x")))
        .isInstanceOf(InvalidInput.class);
  }
}
