package dev.rowferry.agent.files;

import dev.rowferry.agent.work.Task;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Upload;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A data file being written, which no one sees until its upload is committed. */
final class FileDraft implements AutoCloseable {
  private final String path;
  private final TableSchema schema;
  private final TargetOptions options;
  private final Upload upload;
  private @Nullable RowWriter writer;
  private long rows;

  FileDraft(Folder folder, String path, TableSchema schema, TargetOptions options) {
    this.path = path;
    this.schema = schema;
    this.options = options;
    upload = folder.upload(path);
  }

  void write(RowBatch batch) {
    try {
      writer().write(batch);
      rows += batch.size();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Frees the writer's buffers, and returns its {@link RowWriter#formulas}. */
  long finish() {
    try {
      RowWriter finished = writer();
      finished.finish();
      writer = null;
      return finished.formulas();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  String path() {
    return path;
  }

  long rows() {
    return rows;
  }

  Upload upload() {
    return upload;
  }

  private RowWriter writer() throws IOException {
    if (writer == null) {
      writer = RowWriter.open(path, upload.stream(), schema, options);
    }
    return writer;
  }

  private Failure failure(IOException cause) {
    return Thread.currentThread().isInterrupted()
        ? Task.stopped()
        : new PassingFault(
            "Cannot write " + path,
            "Check that there is space for it, and run the job again",
            cause.getMessage(),
            cause);
  }

  @Override
  public void close() {
    upload.close();
  }
}
