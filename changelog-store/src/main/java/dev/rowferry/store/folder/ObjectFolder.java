package dev.rowferry.store.folder;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.store.folder.ObjectStore.Mode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A prefix of a bucket or container. Files of any size pass through the temporary folder. */
final class ObjectFolder implements Folder {
  private static final int PIECE_BYTES = 8 << 20;
  private static final int MAX_PIECES = 10_000;

  private final FolderSpec spec;
  private final ObjectStore store;
  private final String root;
  private volatile boolean probed;

  ObjectFolder(FolderSpec spec, ObjectStore store) {
    this.spec = spec;
    this.store = store;
    root = spec.prefix().isEmpty() ? "" : spec.prefix() + "/";
  }

  @Override
  public boolean create(String path, byte[] content) {
    probeBeside(path);
    return call("write", path, () -> store.put(key(path), content, Mode.CREATE));
  }

  // A store that ignored the condition would let two readers both believe that they had published.
  private void probeBeside(String path) {
    if (probed) {
      return;
    }
    String key = key(path);
    String probe = key.substring(0, key.lastIndexOf('/') + 1) + FolderPaths.temporaryName();
    byte[] content = {1};
    call("write", path, () -> store.put(probe, content, Mode.REPLACE));
    boolean overwritten = call("write", path, () -> store.put(probe, content, Mode.CREATE));
    try {
      store.delete(probe);
    } catch (RuntimeException e) {
      // Publishing does not need the right to delete.
    }
    if (overwritten) {
      throw new Failure(
          "The store behind " + spec + " overwrites files that it is told only to create",
          "Use a store that honours If-None-Match, as S3, Azure and MinIO do");
    }
    probed = true;
  }

  @Override
  public void replace(String path, byte[] content) {
    call("write", path, () -> store.put(key(path), content, Mode.REPLACE));
  }

  @Override
  public Upload upload(String path) {
    return call("write", path, () -> new SpooledUpload(FolderPaths.checked(path)));
  }

  @Override
  public Optional<byte[]> read(String path, int limitBytes) {
    return call("read", path, () -> store.get(key(path), limitBytes));
  }

  @Override
  public Optional<SeekableByteChannel> openSeekable(String path) {
    return call("read", path, () -> download(key(path)));
  }

  private Optional<SeekableByteChannel> download(String key) throws IOException {
    FileChannel copy = temporaryFile();
    boolean found = false;
    try {
      found = store.download(key, copy);
      return found ? Optional.of(copy.position(0)) : Optional.empty();
    } finally {
      if (!found) {
        copy.close();
      }
    }
  }

  @Override
  public void list(String prefix, Consumer<Entry> sink) {
    Consumer<Entry> files =
        object -> {
          // Consoles make empty objects with such names to show folders.
          if (!object.path().endsWith("/")) {
            sink.accept(
                new Entry(
                    object.path().substring(root.length()), object.sizeBytes(), object.modified()));
          }
        };
    run("list", prefix, () -> store.list(root + FolderPaths.checkedPrefix(prefix), files));
  }

  @Override
  public void delete(String path) {
    run("delete", path, () -> store.delete(key(path)));
  }

  @Override
  public void close() {
    store.close();
  }

  @Override
  public String toString() {
    return spec.address();
  }

  private String key(String path) {
    return root + FolderPaths.checked(path);
  }

  private static FileChannel temporaryFile() throws IOException {
    return FileChannel.open(
        Files.createTempFile("rowferry-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
  }

  private interface Request<T> {
    T send() throws IOException;
  }

  private void run(String action, String path, Runnable request) {
    call(
        action,
        path,
        () -> {
          request.run();
          return true;
        });
  }

  private <T> T call(String action, String path, Request<T> request) {
    String problem = "Cannot " + action + " " + (path.isEmpty() ? "files" : path) + " in " + spec;
    try {
      return request.send();
    } catch (Failure e) {
      throw e;
    } catch (IOException e) {
      throw new PassingFault(
          problem, "Check that the temporary folder has free space", e.getMessage(), e);
    } catch (RuntimeException e) {
      throw failure(problem, action, store.describe(e), e);
    }
  }

  private static Failure failure(
      String problem, String action, ObjectStore.Fault fault, Exception cause) {
    int status = fault.status();
    if (status == 0 || status == 408 || status == 409 || status == 429 || status >= 500) {
      return status == 501
          ? new Failure(
              problem + ": the store lacks a feature that it needs",
              "Use a store that honours If-None-Match, as S3, Azure and MinIO do",
              fault.words(),
              cause)
          : new PassingFault(
              problem,
              "Check the network, the store and the connection's `endpoint`",
              fault.words(),
              cause);
    }
    return switch (status) {
      case 401, 403 ->
          new Failure(
              problem + ": access denied",
              "Check the connection's credentials, and that they may " + action + " there",
              fault.words(),
              cause);
      case 404 ->
          new Failure(
              problem + ": there is no such bucket or container",
              "Create it, or correct the connection's `url`",
              fault.words(),
              cause);
      default ->
          new Failure(
              problem + ": the store refused",
              "Check the connection's `url`, `endpoint`, `region` and credentials",
              fault.words(),
              cause);
    };
  }

  private final class SpooledUpload implements Upload {
    private final String path;
    private final FileChannel file;
    private final Spool stream;

    SpooledUpload(String path) throws IOException {
      this.path = path;
      file = temporaryFile();
      stream = new Spool(file);
    }

    @Override
    public OutputStream stream() {
      return stream;
    }

    @Override
    public boolean create() {
      probeBeside(path);
      return call("write", path, () -> send(Mode.CREATE));
    }

    @Override
    public void replace() {
      call("write", path, () -> send(Mode.REPLACE));
    }

    private boolean send(Mode mode) throws IOException {
      stream.flush();
      long size = file.position(0).size();
      int pieceBytes = Math.toIntExact(Math.max(PIECE_BYTES, size / MAX_PIECES + 1));
      if (size <= pieceBytes) {
        return store.put(key(path), next(pieceBytes), mode);
      }
      LongStream starts = LongStream.iterate(0, at -> at < size, at -> at + pieceBytes);
      return store.put(key(path), starts.mapToObj(at -> next(pieceBytes)).iterator(), mode);
    }

    private byte[] next(int count) {
      try {
        return Channels.newInputStream(file).readNBytes(count);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      call(
          "write",
          path,
          () -> {
            file.close();
            return true;
          });
    }
  }
}
