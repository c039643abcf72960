package dev.rowferry.store.folder;

import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.InvalidInput;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A bucket on S3, or on a store that speaks its protocol. */
final class S3Store implements ObjectStore {
  private static final Duration DOWNLOAD_TIMEOUT = Duration.ofDays(1);

  private final S3Client s3;
  private final String bucket;

  private S3Store(S3Client s3, String bucket) {
    this.s3 = s3;
    this.bucket = bucket;
  }

  static ObjectStore open(FolderSpec spec) {
    try {
      return new S3Store(client(spec), spec.bucket());
    } catch (SdkException | IllegalArgumentException | NullPointerException e) {
      // The SDK throws the last for an endpoint without a scheme.
      throw new InvalidInput(
          "Cannot set up " + spec,
          "Give it a `region`, or an `endpoint` such as https://host:9000",
          Fault.unanswered(e).words(),
          e);
    }
  }

  private static S3Client client(FolderSpec spec) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(SILENCE_TIMEOUT))
            .overrideConfiguration(
                client ->
                    client
                        .retryStrategy(retry -> retry.maxAttempts(TRIES))
                        .apiCallAttemptTimeout(REQUEST_TIMEOUT))
            // The SDK's newer checksums and chunked bodies break some compatible stores.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(service -> service.chunkedEncodingEnabled(false));
    if (spec.endpoint() != null) {
      builder.endpointOverride(URI.create(spec.endpoint())).forcePathStyle(true);
    } else {
      builder.crossRegionAccessEnabled(true);
    }
    if (spec.region() != null) {
      builder.region(Region.of(spec.region()));
    } else if (spec.endpoint() != null || spec.accessKey() != null) {
      builder.region(Region.US_EAST_1);
    }
    if (spec.accessKey() != null) {
      builder.credentialsProvider(
          StaticCredentialsProvider.create(
              AwsBasicCredentials.create(spec.accessKey(), spec.secretKey())));
    }
    return builder.build();
  }

  @Override
  public boolean put(String key, byte[] content, Mode mode) {
    return written(
        () ->
            s3.putObject(
                put -> {
                  put.bucket(bucket).key(key).ifNoneMatch(condition(mode));
                  if (mode == Mode.CREATE) {
                    // MinIO hangs up after a refusal without saying so, and a few such connections
                    // in the pool would use up all the tries of a later request.
                    put.overrideConfiguration(request -> request.putHeader("Connection", "close"));
                  }
                },
                body(content)));
  }

  @Override
  public boolean put(String key, Iterator<byte[]> pieces, Mode mode) {
    String id = s3.createMultipartUpload(begin -> begin.bucket(bucket).key(key)).uploadId();
    boolean written = false;
    try {
      List<CompletedPart> parts = new ArrayList<>();
      while (pieces.hasNext()) {
        int number = parts.size() + 1;
        String tag =
            s3.uploadPart(
                    part -> part.bucket(bucket).key(key).uploadId(id).partNumber(number),
                    body(pieces.next()))
                .eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
      }
      written =
          written(
              () ->
                  s3.completeMultipartUpload(
                      end ->
                          end.bucket(bucket)
                              .key(key)
                              .uploadId(id)
                              .ifNoneMatch(condition(mode))
                              .multipartUpload(upload -> upload.parts(parts))));
      return written;
    } finally {
      if (!written) {
        abort(key, id);
      }
    }
  }

  private void abort(String key, String id) {
    try {
      s3.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(id));
    } catch (SdkException e) {
      // The pieces are invisible, and the fault that led here is the one to report.
    }
  }

  private static @Nullable String condition(Mode mode) {
    return mode == Mode.CREATE ? "*" : null;
  }

  // RequestBody.fromBytes would copy them.
  private static RequestBody body(byte[] content) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(content), content.length, "application/octet-stream");
  }

  private static boolean written(Runnable write) {
    try {
      write.run();
      return true;
    } catch (S3Exception e) {
      if (e.statusCode() == 412) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public Optional<byte[]> get(String key, int limitBytes) {
    try {
      return fetch(
          request(key).range("bytes=0-" + (limitBytes - 1)).build(),
          (length, body) -> {
            byte[] content = new byte[(int) Math.min(length, limitBytes)];
            requireWhole(body.readNBytes(content, 0, content.length), content.length);
            return content;
          });
    } catch (S3Exception e) {
      if (e.statusCode() == 416) {
        return Optional.of(new byte[0]);
      }
      throw e;
    }
  }

  @Override
  public boolean download(String key, FileChannel into) {
    return fetch(
            request(key)
                .overrideConfiguration(get -> get.apiCallAttemptTimeout(DOWNLOAD_TIMEOUT))
                .build(),
            (length, body) -> {
              requireWhole(body.transferTo(Channels.newOutputStream(into.truncate(0))), length);
              return true;
            })
        .isPresent();
  }

  private GetObjectRequest.Builder request(String key) {
    return GetObjectRequest.builder().bucket(bucket).key(key);
  }

  private interface BodyReader<T> {
    T read(long length, InputStream body) throws IOException;
  }

  private <T> Optional<T> fetch(GetObjectRequest request, BodyReader<T> reader) {
    try {
      return s3.getObject(
          request,
          (response, body) -> {
            try {
              return Optional.of(reader.read(response.contentLength(), body));
            } catch (IOException e) {
              throw RetryableException.create("The download broke off", e);
            }
          });
    } catch (NoSuchKeyException e) {
      return Optional.empty();
    } catch (S3Exception e) {
      // S3 answers 403 for a missing key unless it finds the caller free to list the bucket.
      if (e.statusCode() == 403 && !isListed(request.key())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private boolean isListed(String key) {
    return s3.listObjectsV2(list -> list.bucket(bucket).prefix(key).maxKeys(1)).contents().stream()
        .anyMatch(object -> object.key().equals(key));
  }

  // HttpURLConnection ends a body quietly when the connection is closed early.
  private static void requireWhole(long count, long expected) throws EOFException {
    if (count < expected) {
      throw new EOFException("the connection closed during a download");
    }
  }

  @Override
  public void list(String prefix, Consumer<Folder.Entry> sink) {
    for (S3Object object :
        s3.listObjectsV2Paginator(list -> list.bucket(bucket).prefix(prefix)).contents()) {
      sink.accept(new Folder.Entry(object.key(), object.size(), object.lastModified()));
    }
  }

  @Override
  public void delete(String key) {
    s3.deleteObject(delete -> delete.bucket(bucket).key(key));
  }

  @Override
  public Fault describe(RuntimeException thrown) {
    if (thrown instanceof AwsServiceException answer) {
      String code = answer.awsErrorDetails().errorCode();
      return new Fault(answer.statusCode(), "HTTP " + answer.statusCode() + " " + code);
    }
    return Fault.unanswered(thrown);
  }

  @Override
  public void close() {
    s3.close();
  }
}
