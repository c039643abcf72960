package dev.rowferry.agent.files;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;

/** A file being written, and the columns that it has. */
record FileLayout(String path, TableSchema schema) {
  /** The reason completes "The value ...". */
  Failure cannotHold(RowBatch rows, int row, int column, String reason, String remedy) {
    return new Failure(
        "Cannot write %s.%s to %s: the value %s"
            .formatted(schema.name(), schema.columns().get(column).name(), path, reason),
        remedy,
        schema.key().isEmpty() ? null : schema.describeKey(rows, row),
        null);
  }
}
