package dev.rowferry.store.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** A local or mounted folder, made when it is first written to. */
public final class LocalFolder implements Folder {
  private static final int CHUNK_BYTES = 256 << 10;
  private static final Object MOVES = new Object();

  private final Path root;

  public LocalFolder(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  @Override
  public boolean create(String path, byte[] content) {
    try (LocalUpload upload = begin(path)) {
      upload.write(content);
      return upload.create();
    }
  }

  @Override
  public void replace(String path, byte[] content) {
    try (LocalUpload upload = begin(path)) {
      upload.write(content);
      upload.replace();
    }
  }

  @Override
  public Upload upload(String path) {
    return begin(path);
  }

  @Override
  public Optional<byte[]> read(String path, int limitBytes) {
    Optional<SeekableByteChannel> opened = openSeekable(path);
    if (opened.isEmpty()) {
      return Optional.empty();
    }
    try (SeekableByteChannel file = opened.get()) {
      byte[] content = new byte[(int) Math.min(file.size(), limitBytes)];
      for (int at = 0; at < content.length; ) {
        int count =
            file.read(ByteBuffer.wrap(content, at, Math.min(CHUNK_BYTES, content.length - at)));
        if (count < 0) {
          return Optional.of(Arrays.copyOf(content, at));
        }
        at += count;
      }
      return Optional.of(content);
    } catch (IOException e) {
      throw failure("read", path, e);
    }
  }

  @Override
  public Optional<SeekableByteChannel> openSeekable(String path) {
    try {
      Path file = resolve(path);
      // Opening a pipe would wait for ever.
      return Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()
          ? Optional.of(FileChannel.open(file))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", path, e);
    }
  }

  @Override
  public void list(String prefix, Consumer<Entry> sink) {
    int name = FolderPaths.checkedPrefix(prefix).lastIndexOf('/') + 1;
    try {
      Path directory = name == 0 ? root : resolve(prefix.substring(0, name - 1));
      walk(directory, prefix.substring(0, name), prefix.substring(name), sink);
    } catch (IOException e) {
      throw failure("list", prefix, e);
    }
  }

  private static void walk(Path directory, String parent, String start, Consumer<Entry> sink)
      throws IOException {
    try (DirectoryStream<Path> children = Files.newDirectoryStream(directory)) {
      for (Path child : children) {
        String name = child.getFileName().toString();
        if (name.startsWith(start)) {
          visit(child, parent + name, sink);
        }
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      // As in an object store, a folder that is not there holds nothing.
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static void visit(Path child, String path, Consumer<Entry> sink) throws IOException {
    try {
      BasicFileAttributes file =
          Files.readAttributes(child, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (file.isDirectory()) {
        walk(child, path + "/", "", sink);
      } else if (file.isRegularFile()) {
        sink.accept(new Entry(path, file.size(), file.lastModifiedTime().toInstant()));
      }
    } catch (NoSuchFileException e) {
      // It was deleted during the listing.
    }
  }

  @Override
  public void delete(String path) {
    try {
      Path file = resolve(path);
      Path directory = parent(file);
      if (Files.deleteIfExists(file)
          && !directory.equals(root)
          && Files.isDirectory(directory, NOFOLLOW_LINKS)) {
        Files.deleteIfExists(directory);
      }
    } catch (DirectoryNotEmptyException e) {
      // The folder goes with its last file.
    } catch (IOException e) {
      throw failure("delete", path, e);
    }
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return root.toString();
  }

  // Whoever shares the folder could leave a link in it that leads to this machine's other files.
  private Path resolve(String path) throws IOException {
    Path file = root.resolve(FolderPaths.checked(path));
    if (!file.startsWith(root)) {
      throw FolderPaths.outside(path);
    }
    for (Path step = file; !step.equals(root); step = parent(step)) {
      if (Files.isSymbolicLink(step) && !step.toRealPath().startsWith(root.toRealPath())) {
        throw FolderPaths.outside(path);
      }
    }
    return file;
  }

  private static Path parent(Path file) {
    return Objects.requireNonNull(file.getParent());
  }

  private LocalUpload begin(String path) {
    try {
      Path file = resolve(path);
      makeDirectory(parent(file));
      return new LocalUpload(path, file);
    } catch (IOException e) {
      throw failure("write", path, e);
    }
  }

  private static void makeDirectory(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      makeDirectory(parent(directory));
      Files.createDirectories(directory);
      sync(parent(directory));
    }
  }

  private static void sync(Path directory) {
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    } catch (IOException e) {
      // Windows and some network file systems cannot sync a directory, and do not need it.
    }
  }

  private Failure failure(String action, String path, IOException cause) {
    String problem = "Cannot " + action + " " + path + " in " + root;
    return cause instanceof AccessDeniedException
        ? new Failure(problem + ": access denied", "Give this user access to it", null, cause)
        : new PassingFault(
            problem,
            "Check that it is a folder, is mounted and has free space",
            cause.getMessage(),
            cause);
  }

  private final class LocalUpload implements Upload {
    private final String path;
    private final Path file;
    private final Path temporary;
    private final FileChannel channel;
    private final Spool stream;

    LocalUpload(String path, Path file) throws IOException {
      this.path = path;
      this.file = file;
      temporary = file.resolveSibling(FolderPaths.temporaryName());
      channel = FileChannel.open(temporary, CREATE_NEW, WRITE);
      stream = new Spool(channel);
    }

    @Override
    public OutputStream stream() {
      return stream;
    }

    void write(byte[] content) {
      try {
        stream.write(content);
      } catch (IOException e) {
        throw failure("write", path, e);
      }
    }

    @Override
    public boolean create() {
      try {
        finish();
        link();
        sync(parent(file));
        return true;
      } catch (FileAlreadyExistsException e) {
        return false;
      } catch (IOException e) {
        throw failure("write", path, e);
      }
    }

    private void link() throws IOException {
      try {
        Files.createLink(file, temporary);
      } catch (FileAlreadyExistsException e) {
        throw e;
      } catch (FileSystemException | UnsupportedOperationException e) {
        // Many SMB shares have no hard links. A move checks and then renames, so it needs a lock.
        synchronized (MOVES) {
          try (FileChannel lock =
              FileChannel.open(root.resolve(".rowferry.lock"), CREATE, WRITE, NOFOLLOW_LINKS)) {
            lock.lock();
            Files.move(temporary, file);
          }
        }
      }
    }

    @Override
    public void replace() {
      try {
        finish();
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        sync(parent(file));
      } catch (IOException e) {
        throw failure("write", path, e);
      }
    }

    private void finish() throws IOException {
      stream.flush();
      channel.force(true);
      channel.close();
    }

    @Override
    public void close() {
      try {
        channel.close();
        Files.deleteIfExists(temporary);
      } catch (IOException e) {
        throw failure("write", path, e);
      }
    }
  }
}
