package dev.rowferry.proto;

import dev.rowferry.proto.connection.ConnectionParser;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** The folder that holds one user's connections, state, keys and logins. */
public final class Home {
  private final Path path;
  private final Map<String, String> environment;

  private Home(Path path, Map<String, String> environment) {
    this.path = path.toAbsolutePath().normalize();
    this.environment = Map.copyOf(environment);
  }

  /** {@code $ROWFERRY_HOME}, or else {@code ~/.rowferry}. Nothing is created until it is needed. */
  public static Home of(Map<String, String> environment) {
    String named = environment.getOrDefault("ROWFERRY_HOME", "");
    String user = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return new Home(named.isEmpty() ? Path.of(user, ".rowferry") : Path.of(named), environment);
  }

  /** A home in this folder, with no environment variables. */
  public static Home at(Path path) {
    return new Home(path, Map.of());
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** The home folder itself, created if it is missing. */
  public Path path() {
    create(path);
    try {
      // A folder that anyone may write to, such as /tmp, is not ours to close.
      if (!Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_WRITE)) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException | UnsupportedOperationException e) {
      // A mounted volume may belong to another user. The folders inside it are still private.
    }
    return path;
  }

  /** A folder inside the home, created if it is missing, that only this user can enter. */
  public Path folder(String child) {
    return create(path().resolve(child));
  }

  /** Reads {@code connections.yaml} afresh. */
  public Connections connections() {
    Path file = path.resolve("connections.yaml");
    return new Connections(
        Files.exists(file) ? ConnectionParser.parse(file) : Map.of(), environment);
  }

  /** The home's connections and the job's own. */
  public Connections connections(Job job) {
    return connections().with(job.connections());
  }

  private static Path create(Path folder) {
    try {
      if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        return Files.createDirectories(folder);
      }
      return Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw new Failure(
          "Cannot create the folder " + folder,
          "Set ROWFERRY_HOME to a folder that you can write to",
          e.toString(),
          e);
    }
  }
}
