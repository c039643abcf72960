package dev.rowferry.proto.connection;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A connection with its variables expanded. No {@code toString} shows a secret. */
public sealed interface ConnectionSpec permits DatabaseSpec, FolderSpec, WebhookSpec {
  String name();

  Grants grants();

  /** Where it points, without user, password or parameters: safe in any message. */
  String address();

  default @Nullable String maskSecret() {
    return null;
  }

  default boolean write() {
    return grants().write();
  }

  default boolean preview() {
    return grants().preview();
  }

  default boolean approve() {
    return grants().approve();
  }

  /** A writable database or folder, by its URL alone. */
  static ConnectionSpec ofUrl(String name, String url, Path baseDir) {
    return FolderSpec.Kind.of(url).isPresent()
        ? FolderSpec.ofUrl(name, url, baseDir)
        : DatabaseSpec.ofUrl(name, url, baseDir);
  }
}
