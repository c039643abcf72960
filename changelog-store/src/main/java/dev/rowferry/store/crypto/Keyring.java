package dev.rowferry.store.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.LocalFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A home's keys and its mask secret, made on first use. The file is read on each call, so a running
 * agent sees a rotation.
 */
public final class Keyring {
  /** The most that is read of a keyring or an export. */
  public static final int MAX_BYTES = 1 << 20;

  private static final String FILE = "keyring";

  private final Path directory;
  private final Folder folder;

  public Keyring(Path home) {
    directory = home.resolve("keys");
    folder = new LocalFolder(directory);
  }

  /** The key that this home signs with, and that partners are given. */
  public KeyPair current() {
    return all().get(0);
  }

  /** Newest first. The older ones still read their logs. */
  public List<KeyPair> all() {
    return load().keys();
  }

  /** The secret for masks, where a connection names none. */
  public String maskSecret() {
    return load().maskSecret();
  }

  public PublicKey rotate() {
    KeyFile file = load();
    save(new KeyFile(List.of(KeyPair.generate()), file.maskSecret()), file);
    return current().publicKey();
  }

  /** Every secret of this home, as text for {@link #importKeys}. */
  public String export() {
    return load().text();
  }

  /**
   * Makes another home's keys and mask secret this home's. Keys that were here still read their
   * logs, and the file that held them is kept beside the new one.
   */
  public PublicKey importKeys(String exported, String origin) {
    KeyFile imported = KeyFile.parse(exported, origin);
    Optional<KeyFile> own = read();
    if (own.isPresent()) {
      byte[] before = own.get().text().getBytes(UTF_8);
      String backup = FILE + "-" + Sha256.hex(before).substring(0, 12);
      folder.create(backup, before);
      restrict(directory.resolve(backup), "rw-------");
    }
    save(imported, own.orElse(imported));
    return current().publicKey();
  }

  private void save(KeyFile newer, KeyFile older) {
    List<KeyPair> keys = new ArrayList<>(newer.keys());
    for (KeyPair key : older.keys()) {
      if (keys.stream().noneMatch(kept -> kept.publicKey().equals(key.publicKey()))) {
        keys.add(key);
      }
    }
    makeDirectory();
    folder.replace(FILE, new KeyFile(keys, newer.maskSecret()).text().getBytes(UTF_8));
    restrict(directory.resolve(FILE), "rw-------");
  }

  private Optional<KeyFile> read() {
    return folder
        .read(FILE, MAX_BYTES)
        .map(bytes -> KeyFile.parse(new String(bytes, UTF_8), directory.resolve(FILE).toString()));
  }

  private KeyFile load() {
    return read().orElseGet(this::create);
  }

  // Create-only, so that two first runs agree on one key.
  private KeyFile create() {
    makeDirectory();
    folder.create(FILE, KeyFile.generate().text().getBytes(UTF_8));
    restrict(directory.resolve(FILE), "rw-------");
    return read().orElseThrow();
  }

  private void makeDirectory() {
    try {
      Files.createDirectories(directory);
    } catch (IOException e) {
      throw unwritable(e);
    }
    restrict(directory, "rwx------");
  }

  private void restrict(Path path, String permissions) {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
      } catch (IOException e) {
        throw unwritable(e);
      }
    }
  }

  private Failure unwritable(IOException cause) {
    return new Failure(
        "Cannot keep keys in " + directory,
        "Set ROWFERRY_HOME to a folder that this user owns",
        cause.getMessage(),
        cause);
  }
}
