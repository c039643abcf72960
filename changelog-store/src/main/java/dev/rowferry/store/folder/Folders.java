package dev.rowferry.store.folder;

import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.InvalidInput;

/** Opens a connection's folder. */
public final class Folders {
  private Folders() {}

  public static Folder open(FolderSpec spec) {
    if (spec.kind() != FolderSpec.Kind.FILE) {
      throw new InvalidInput("Cannot open " + spec, "Use a file: folder");
    }
    return new LocalFolder(spec.path());
  }
}
