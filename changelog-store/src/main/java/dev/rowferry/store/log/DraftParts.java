package dev.rowferry.store.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.store.crypto.DataKey;
import dev.rowferry.store.crypto.Sha256;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Seals a draft's parts and uploads them side by side. The latest stay in memory as batches, so
 * that a target which keeps up with the reader need not decode them.
 */
final class DraftParts implements PartReader {

  private static final int RECENT_BYTES = 16 << 20;

  private final Folder drop;
  private final String run;
  private final String prefix;
  private final DataKey key = DataKey.generate();
  private final AtomicInteger numbers = new AtomicInteger();
  private final Semaphore uploadRoom = new Semaphore(Transfers.BYTES, true);
  private final Map<String, CompletableFuture<Void>> uploads = new ConcurrentHashMap<>();
  private final ExecutorService uploaders = Transfers.threads();
  private final Map<String, List<RowBatch>> recent = new LinkedHashMap<>();
  private long recentBytes;
  private volatile @Nullable RuntimeException fault;

  DraftParts(Folder drop, Layout layout, long sequence) {
    this.drop = drop;
    run = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    prefix = layout.run(sequence, run);
  }

  String run() {
    return run;
  }

  String prefix() {
    return prefix;
  }

  DataKey key() {
    return key;
  }

  Part seal(Change change, List<RowBatch> batches, List<ByteBuffer> encoded) {
    throwFault();
    String path = Layout.part(prefix, numbers.incrementAndGet());
    byte[] file = key.encrypt(encoded, path.getBytes(UTF_8));
    int room = Math.min(file.length, Transfers.BYTES);
    try {
      uploadRoom.acquire(room);
    } catch (InterruptedException e) {
      throw Transfers.interrupted(e);
    }
    uploads.put(
        path,
        CompletableFuture.runAsync(() -> upload(path, file), uploaders)
            .whenComplete((done, error) -> uploadRoom.release(room)));
    remember(path, batches);
    long rows = batches.stream().mapToLong(RowBatch::size).sum();
    return new Part(path, change, rows, file.length, Sha256.hex(file));
  }

  private void upload(String path, byte[] file) {
    try {
      if (fault == null) {
        drop.replace(path, file);
      }
    } catch (RuntimeException e) {
      fault = e;
    }
  }

  private synchronized void remember(String path, List<RowBatch> batches) {
    recent.put(path, batches);
    recentBytes += sizeBytes(batches);
    for (Iterator<List<RowBatch>> oldest = recent.values().iterator();
        recentBytes > RECENT_BYTES;
        oldest.remove()) {
      recentBytes -= sizeBytes(oldest.next());
    }
  }

  private synchronized @Nullable List<RowBatch> recall(String path) {
    return recent.get(path);
  }

  private static long sizeBytes(List<RowBatch> batches) {
    return batches.stream().mapToLong(RowBatch::sizeBytes).sum();
  }

  @Override
  public void read(TableSchema schema, Part part, Consumer<RowBatch> sink) {
    List<RowBatch> batches = recall(part.path());
    if (batches != null) {
      batches.forEach(sink);
    } else {
      await(part.path());
      new StoredParts(drop, key).read(schema, part, sink);
    }
  }

  void delete(Part part) {
    await(part.path());
    drop.delete(part.path());
  }

  void awaitUploads() {
    uploads.keySet().forEach(this::await);
  }

  private void await(String path) {
    CompletableFuture<Void> upload = uploads.get(path);
    try {
      if (upload != null) {
        upload.get();
      }
    } catch (InterruptedException e) {
      throw Transfers.interrupted(e);
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
    throwFault();
  }

  /** Skips the uploads that have not begun, and waits for the others. */
  void close() {
    uploaders.shutdown();
    if (uploadRoom.availablePermits() < Transfers.BYTES) {
      fault = new IllegalStateException("the draft is closed");
      uploadRoom.acquireUninterruptibly(Transfers.BYTES);
      uploadRoom.release(Transfers.BYTES);
    }
  }

  private void throwFault() {
    RuntimeException seen = fault;
    if (seen != null) {
      throw seen;
    }
  }
}
