package dev.rowferry.store.folder;

import dev.rowferry.proto.connection.FolderSpec;

/** Opens a connection's folder. A cloud SDK loads only when its kind is opened. */
public final class Folders {
  private Folders() {}

  public static Folder open(FolderSpec spec) {
    return switch (spec.kind()) {
      case FILE -> new LocalFolder(spec.path());
      case S3 -> new ObjectFolder(spec, S3Store.open(spec));
      case AZURE -> new ObjectFolder(spec, AzureStore.open(spec));
    };
  }
}
