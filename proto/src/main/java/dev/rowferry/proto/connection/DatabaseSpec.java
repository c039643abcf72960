package dev.rowferry.proto.connection;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A database and how to log in to it.
 *
 * @param url as the user wrote it, perhaps with a password
 * @param batchSize rows per JDBC batch, where a {@code .properties} file gives {@code batchCount}
 * @param baseDir where a relative path in the URL starts
 */
public record DatabaseSpec(
    String name,
    String url,
    @Nullable String user,
    @Nullable String password,
    @Nullable String driverClass,
    @Nullable Path driverJar,
    @Nullable String maskSecret,
    @Nullable Integer batchSize,
    Path baseDir,
    Grants grants)
    implements ConnectionSpec {
  /** A writable database, as named on the command line. */
  public static DatabaseSpec ofUrl(String name, String url, Path baseDir) {
    return new DatabaseSpec(
        name, url, null, null, null, null, null, null, baseDir, Grants.WRITABLE);
  }

  @Override
  public String address() {
    return Addresses.redact(url);
  }

  @Override
  public String toString() {
    return name + " (" + address() + ")";
  }
}
