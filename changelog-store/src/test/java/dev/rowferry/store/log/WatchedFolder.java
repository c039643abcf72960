package dev.rowferry.store.log;

import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Upload;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Records the requests to a folder. Tests override single ones to make them fail. */
class WatchedFolder implements Folder {
  final List<String> requests = new CopyOnWriteArrayList<>();

  private final Folder real;

  WatchedFolder(Folder real) {
    this.real = real;
  }

  private Folder note(String request) {
    requests.add(request);
    return real;
  }

  @Override
  public boolean create(String path, byte[] content) {
    return note("write").create(path, content);
  }

  @Override
  public void replace(String path, byte[] content) {
    note("write").replace(path, content);
  }

  @Override
  public Upload upload(String path) {
    return note("write").upload(path);
  }

  @Override
  public Optional<byte[]> read(String path, int limitBytes) {
    return note("read").read(path, limitBytes);
  }

  @Override
  public Optional<SeekableByteChannel> openSeekable(String path) {
    return note("read").openSeekable(path);
  }

  @Override
  public void list(String prefix, Consumer<Entry> sink) {
    note("list").list(prefix, sink);
  }

  @Override
  public void delete(String path) {
    note("delete").delete(path);
  }

  @Override
  public void close() {}
}
