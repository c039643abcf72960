package dev.rowferry.store.folder;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.core.util.HttpClientOptions;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.InvalidInput;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** A container of Azure Blob Storage. */
final class AzureStore implements ObjectStore {
  /** Of a download that breaks off. Each is a request with tries of its own. */
  private static final int RESUMES = 2;

  private final BlobContainerClient container;

  private AzureStore(BlobContainerClient container) {
    this.container = container;
  }

  static ObjectStore open(FolderSpec spec) {
    try {
      return new AzureStore(client(spec));
    } catch (IllegalArgumentException e) {
      // The SDK's message may quote the secret.
      throw new InvalidInput(
          "The `connection_string`, `sas` or `endpoint` of " + spec + " is malformed",
          "Copy it whole from the storage account's page");
    }
  }

  private static BlobContainerClient client(FolderSpec spec) {
    BlobContainerClientBuilder builder =
        new BlobContainerClientBuilder()
            .clientOptions(
                new HttpClientOptions()
                    .setConnectTimeout(CONNECT_TIMEOUT)
                    .setResponseTimeout(SILENCE_TIMEOUT)
                    .setReadTimeout(SILENCE_TIMEOUT)
                    .setWriteTimeout(SILENCE_TIMEOUT))
            .retryOptions(
                new RequestRetryOptions(
                    RetryPolicyType.EXPONENTIAL,
                    TRIES,
                    REQUEST_TIMEOUT,
                    Duration.ofMillis(100),
                    Duration.ofSeconds(5),
                    null));
    if (spec.connectionString() != null) {
      builder.connectionString(spec.connectionString());
    }
    if (spec.endpoint() != null) {
      builder.endpoint(spec.endpoint());
    } else if (spec.account() != null) {
      builder.endpoint("https://" + spec.account() + ".blob.core.windows.net");
    } else if (spec.connectionString() == null) {
      throw new InvalidInput(
          spec + " names no storage account",
          "Give it `account`, `endpoint` or `connection_string`");
    }
    if (spec.sas() != null) {
      builder.sasToken(spec.sas());
    } else if (spec.connectionString() == null) {
      builder.credential(new DefaultAzureCredentialBuilder().build());
    }
    return builder.containerName(spec.bucket()).buildClient();
  }

  @Override
  public boolean put(String key, byte[] content, Mode mode) {
    return written(() -> blob(key).upload(BinaryData.fromBytes(content), mode == Mode.REPLACE));
  }

  @Override
  public boolean put(String key, Iterator<byte[]> pieces, Mode mode) {
    BlockBlobClient blob = blob(key);
    List<String> ids = new ArrayList<>();
    while (pieces.hasNext()) {
      // Blocks attach to the blob's name, so each id must differ from a rival's.
      String id =
          Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(US_ASCII));
      blob.stageBlock(id, BinaryData.fromBytes(pieces.next()));
      ids.add(id);
    }
    return written(() -> blob.commitBlockList(ids, mode == Mode.REPLACE));
  }

  private static boolean written(Runnable write) {
    try {
      write.run();
      return true;
    } catch (BlobStorageException e) {
      if (BlobErrorCode.BLOB_ALREADY_EXISTS.equals(e.getErrorCode())
          || BlobErrorCode.CONDITION_NOT_MET.equals(e.getErrorCode())) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public Optional<byte[]> get(String key, int limitBytes) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    return fetch(key, new BlobRange(0, (long) limitBytes), content)
        ? Optional.of(content.toByteArray())
        : Optional.empty();
  }

  @Override
  public boolean download(String key, FileChannel into) {
    return fetch(key, new BlobRange(0), Channels.newOutputStream(into));
  }

  private boolean fetch(String key, BlobRange range, OutputStream into) {
    DownloadRetryOptions resume = new DownloadRetryOptions().setMaxRetryRequests(RESUMES);
    try {
      blob(key).downloadStreamWithResponse(into, range, resume, null, false, null, Context.NONE);
      return true;
    } catch (BlobStorageException e) {
      if (BlobErrorCode.BLOB_NOT_FOUND.equals(e.getErrorCode())) {
        return false;
      }
      // An empty blob has no first byte.
      if (e.getStatusCode() == 416) {
        return true;
      }
      throw e;
    }
  }

  @Override
  public void list(String prefix, Consumer<Folder.Entry> sink) {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix)
            .setMaxResultsPerPage(1_000)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    for (BlobItem blob : container.listBlobs(options, null)) {
      // An account with a hierarchical namespace lists its directories too.
      if (blob.getMetadata() == null || !blob.getMetadata().containsKey("hdi_isfolder")) {
        BlobItemProperties file = blob.getProperties();
        sink.accept(
            new Folder.Entry(
                blob.getName(), file.getContentLength(), file.getLastModified().toInstant()));
      }
    }
  }

  @Override
  public void delete(String key) {
    blob(key).deleteIfExists();
  }

  private BlockBlobClient blob(String key) {
    return container.getBlobClient(key).getBlockBlobClient();
  }

  @Override
  public Fault describe(RuntimeException thrown) {
    if (thrown instanceof BlobStorageException answer) {
      int status = answer.getStatusCode();
      // The blob was replaced while a download was being resumed.
      return new Fault(
          status == 412 ? 409 : status, "HTTP " + status + " " + answer.getErrorCode());
    }
    return Fault.unanswered(thrown);
  }

  @Override
  public void close() {}
}
