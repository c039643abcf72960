package dev.rowferry.store.folder;

import dev.rowferry.proto.failure.InvalidInput;
import java.util.concurrent.ThreadLocalRandom;

/** Keeps paths inside their folder, in the same way on every back end. */
final class FolderPaths {
  private FolderPaths() {}

  static String checked(String path) {
    for (String segment : path.split("/", -1)) {
      if (segment.isEmpty()
          || segment.equals(".")
          || segment.equals("..")
          || segment.chars().anyMatch(c -> c == '\\' || Character.isISOControl(c))) {
        throw outside(path);
      }
    }
    return path;
  }

  /** A prefix may be empty, or end anywhere in a path. */
  static String checkedPrefix(String prefix) {
    checked(prefix + "x");
    return prefix;
  }

  static String temporaryName() {
    return ".rowferry-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp";
  }

  static boolean isTemporary(String path) {
    return path.startsWith(".rowferry-", path.lastIndexOf('/') + 1) && path.endsWith(".tmp");
  }

  static InvalidInput outside(String path) {
    return new InvalidInput(
        "The path " + path.replaceAll("\\p{Cntrl}", "?") + " is not a file inside its folder",
        "Give a relative path such as people/2024.csv, without .., \\ or links that lead outside");
  }
}
