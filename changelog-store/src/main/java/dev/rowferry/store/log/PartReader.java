package dev.rowferry.store.log;

import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.function.Consumer;

/** Reads parts, from any number of threads. */
public interface PartReader {
  /**
   * Gives a part's batches in order, once its size and SHA-256 have been checked. Every value is of
   * its type's range and form. The batches of a part of deletes have only the key's columns.
   *
   * @throws RefusedLog if the part is missing or is not as the manifest says
   */
  void read(TableSchema schema, Part part, Consumer<RowBatch> sink);
}
