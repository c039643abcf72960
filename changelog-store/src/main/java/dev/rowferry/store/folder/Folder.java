package dev.rowferry.store.folder;

import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Files under one root, named by relative paths with {@code /} between their segments. A path that
 * would leave the root is refused. Every write is atomic and, once it returns, durable. Safe for
 * several threads. {@code toString} gives the address, without secrets.
 */
public interface Folder extends AutoCloseable {
  /** A file as it was when it was listed. */
  record Entry(String path, long sizeBytes, Instant modified) {
    /** Whether it is part of a write that is under way, or that a crash cut short. */
    public boolean isTemporary() {
      return FolderPaths.isTemporary(path);
    }
  }

  /**
   * Writes a file unless it exists: of rival calls exactly one writes. False means that it exists,
   * which a first try of this very call may have caused; after a fault it may exist or not.
   */
  boolean create(String path, byte[] content);

  void replace(String path, byte[] content);

  /** Begins a file of any size. */
  Upload upload(String path);

  /** A file's first bytes, up to the limit; empty if there is no such file. */
  Optional<byte[]> read(String path, int limitBytes);

  /** A file of any size. One in an object store is first copied to a temporary file. */
  Optional<SeekableByteChannel> openSeekable(String path);

  default Optional<InputStream> open(String path) {
    return openSeekable(path).map(Channels::newInputStream);
  }

  /** Gives each file, at any depth, whose path starts with the prefix, in no fixed order. */
  void list(String prefix, Consumer<Entry> sink);

  /** The same, sorted by path. */
  default List<Entry> list(String prefix) {
    List<Entry> entries = new ArrayList<>();
    list(prefix, entries::add);
    entries.sort(Comparator.comparing(Entry::path));
    return entries;
  }

  /** Does nothing if there is no such file. */
  void delete(String path);

  @Override
  void close();
}
