package dev.rowferry.proto.connection;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A local, S3 or Azure folder.
 *
 * @param baseDir where a relative {@code file:} URL starts
 */
public record FolderSpec(
    String name,
    String url,
    @Nullable String endpoint,
    @Nullable String region,
    @Nullable String accessKey,
    @Nullable String secretKey,
    @Nullable String connectionString,
    @Nullable String account,
    @Nullable String sas,
    KeyList recipients,
    KeyList publishers,
    @Nullable String maskSecret,
    Path baseDir,
    Grants grants)
    implements ConnectionSpec {
  public enum Kind {
    FILE("file:"),
    S3("s3://"),
    AZURE("azure://");

    private final String scheme;

    Kind(String scheme) {
      this.scheme = scheme;
    }

    static Optional<Kind> of(String url) {
      return Stream.of(values())
          .filter(kind -> url.regionMatches(true, 0, kind.scheme, 0, kind.scheme.length()))
          .findFirst();
    }
  }

  /** A writable folder, as named on the command line. */
  public static FolderSpec ofUrl(String name, String url, Path baseDir) {
    return new FolderSpec(
        name,
        url,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        KeyList.NONE,
        KeyList.NONE,
        null,
        baseDir,
        Grants.WRITABLE);
  }

  public FolderSpec withKeys(KeyList otherRecipients, KeyList otherPublishers) {
    return new FolderSpec(
        name,
        url,
        endpoint,
        region,
        accessKey,
        secretKey,
        connectionString,
        account,
        sas,
        otherRecipients,
        otherPublishers,
        maskSecret,
        baseDir,
        grants);
  }

  public Kind kind() {
    return Kind.of(url).orElseThrow();
  }

  /** The folder of a {@code file:} URL. */
  public Path path() {
    return baseDir.resolve(location().replaceFirst("^//(?=/)", "")).toAbsolutePath().normalize();
  }

  /** The bucket or container. */
  public String bucket() {
    return location().replaceFirst("/.*", "");
  }

  /** The path inside the bucket or container, with no slash at either end. */
  public String prefix() {
    return location().substring(bucket().length()).replaceAll("^/+|/+$", "");
  }

  private String location() {
    return url.substring(kind().scheme.length());
  }

  @Override
  public String address() {
    return kind() == Kind.FILE ? "file:" + path() : Addresses.redact(url);
  }

  @Override
  public String toString() {
    return name + " (" + address() + ")";
  }
}
