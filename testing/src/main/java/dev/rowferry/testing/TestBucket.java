package dev.rowferry.testing;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import java.net.URI;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.opentest4j.TestAbortedException;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** An empty bucket or container of one test's own. The servers forget it when they restart. */
public record TestBucket(Store store, URI endpoint, String name) {
  static final String ACCOUNT = "rowferry";
  static final String SECRET = "ferry-secret";
  static final String AZURE_KEY = "ZmVycnktc2VjcmV0";

  private static final Map<Store, URI> ENDPOINTS = new EnumMap<>(Store.class);

  /** The servers that stand for S3 and for Azure Blob Storage. */
  public enum Store {
    MINIO,
    AZURITE
  }

  /** Skips the calling test if the store has no server. */
  public static TestBucket create(Store store) {
    TestBucket bucket = new TestBucket(store, endpoint(store), "t-" + UUID.randomUUID());
    if (store == Store.AZURITE) {
      bucket.container().create();
      return bucket;
    }
    try (S3Client s3 =
        S3Client.builder()
            .endpointOverride(bucket.endpoint)
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCOUNT, SECRET)))
            .build()) {
      s3.createBucket(create -> create.bucket(bucket.name));
    }
    return bucket;
  }

  private static synchronized URI endpoint(Store store) {
    return ENDPOINTS.computeIfAbsent(store, key -> URI.create(locate(key)));
  }

  private static String locate(Store store) {
    try {
      return ServerSettings.require(
          store.name().toLowerCase(Locale.ROOT), "ROWFERRY_TEST_" + store + "_URL");
    } catch (TestAbortedException absent) {
      return Containers.start(store).orElseThrow(() -> absent);
    }
  }

  public TestBucket throughPort(int port) {
    return new TestBucket(store, URI.create("http://127.0.0.1:" + port), name);
  }

  /** The keys of a connection to a prefix of it, to go between YAML's braces. */
  public String connection() {
    return store == Store.MINIO
        ? "url: 's3://%s/a/prefix', endpoint: '%s', access_key: %s, secret_key: %s"
            .formatted(name, endpoint, ACCOUNT, SECRET)
        : "url: 'azure://%s/a/prefix', connection_string: '%s'".formatted(name, connectionString());
  }

  /** The same, by an Azure token with permissions such as {@code rl}. */
  public String sasConnection(String permissions) {
    String token =
        container()
            .generateSas(
                new BlobServiceSasSignatureValues(
                    OffsetDateTime.now(ZoneOffset.UTC).plusHours(1),
                    BlobContainerSasPermission.parse(permissions)));
    return "url: 'azure://%s/a/prefix', endpoint: '%s/%s', account: %s, sas: '%s'"
        .formatted(name, endpoint, ACCOUNT, ACCOUNT, token);
  }

  private BlobContainerClient container() {
    return new BlobContainerClientBuilder()
        .connectionString(connectionString())
        .containerName(name)
        .buildClient();
  }

  private String connectionString() {
    return "DefaultEndpointsProtocol=http;AccountName=%s;AccountKey=%s;BlobEndpoint=%s/%s"
        .formatted(ACCOUNT, AZURE_KEY, endpoint, ACCOUNT);
  }
}
