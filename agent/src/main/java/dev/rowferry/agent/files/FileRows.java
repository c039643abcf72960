package dev.rowferry.agent.files;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.read.RowSource;
import dev.rowferry.agent.work.Task;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.CsvOptions;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.function.Consumer;

/** The rows of one file of a source. */
final class FileRows implements RowSource, AutoCloseable {
  private final DataFile file;
  private final long sizeBytes;
  private final RowReader reader;

  private FileRows(DataFile file, SourceTable table) throws IOException {
    this.file = file;
    sizeBytes = file.channel().size();
    reader = RowReader.open(file, table);
  }

  static FileRows open(Folder folder, SourceTable table) {
    String path = requireNonNull(table.file());
    if (!FileFormat.of(path).isDelimited() && !table.csv().equals(CsvOptions.DEFAULT)) {
      throw new InvalidInput("`csv` does not apply to " + path, "Remove it");
    }
    SeekableByteChannel channel =
        folder
            .openSeekable(path)
            .orElseThrow(
                () ->
                    new Failure(
                        "There is no file " + path + " in " + folder,
                        "Check its name, and that the export which makes it has run"));
    DataFile file = new DataFile(path, channel);
    try {
      return new FileRows(file, table);
    } catch (IOException | RuntimeException e) {
      close(file);
      throw e instanceof RuntimeException unchecked ? unchecked : unreadable(file, e);
    }
  }

  List<Column> columns() {
    return reader.columns();
  }

  @Override
  public void scan(Consumer<RowBatch> sink) {
    try {
      reader.scan(sink);
      // Rows that an export has yet to write would count as deleted.
      if (file.channel().size() != sizeBytes) {
        throw new PassingFault(
            file.path() + " changed while it was read",
            "Have the export write under another name, and rename the file when it is whole");
      }
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  @Override
  public void read(RowBatch keys, Consumer<RowBatch> sink) {
    throw new IllegalStateException("a file is always compared in full");
  }

  @Override
  public void close() {
    close(file);
  }

  private static void close(DataFile file) {
    try {
      file.channel().close();
    } catch (IOException e) {
      // Nothing was written, so nothing can be lost.
    }
  }

  private static Failure unreadable(DataFile file, Exception cause) {
    return Thread.currentThread().isInterrupted()
        ? Task.stopped()
        : new PassingFault(
            "Cannot read " + file.path(), "Check that it is a file", cause.getMessage(), cause);
  }
}
