package dev.rowferry.store.log;

import static dev.rowferry.store.log.Malformed.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.store.crypto.DataKey;
import dev.rowferry.store.crypto.Sha256;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.List;
import java.util.function.Consumer;

/** Reads one log's parts from the drop. */
record StoredParts(Folder drop, DataKey key) implements PartReader {
  static List<LogicalType> types(TableSchema schema, Change change) {
    return change == Change.DELETE ? schema.keyTypes() : schema.types();
  }

  @Override
  public void read(TableSchema schema, Part part, Consumer<RowBatch> sink) {
    decode(schema, part, fetch(part), sink);
  }

  /** The part's file, once its size and hash have been checked. */
  byte[] fetch(Part part) {
    byte[] file =
        drop.read(part.path(), (int) part.sizeBytes() + 1)
            .orElseThrow(
                () ->
                    new RefusedLog(
                        RefusedLog.Reason.MISSING,
                        title(part) + " is missing",
                        "If the drop is still being copied, or was just pruned, run the job again;"
                            + " otherwise have the publisher run its job with --resync"));
    if (file.length != part.sizeBytes()) {
      throw RefusedLog.damaged(
          title(part), file.length < part.sizeBytes() ? "it is cut short" : "it is too long");
    }
    if (!Sha256.hex(file).equals(part.sha256())) {
      throw RefusedLog.damaged(title(part), "its SHA-256 is not the one in the manifest");
    }
    return file;
  }

  /** Overwrites the file's bytes. */
  void decode(TableSchema schema, Part part, byte[] file, Consumer<RowBatch> sink) {
    List<LogicalType> types = types(schema, part.change());
    int[] keyIndexes = schema.keyIndexes(part.change());
    try {
      WireIn in =
          new WireIn(
              key.decryptInPlace(file, part.path().getBytes(UTF_8))
                  .orElseThrow(() -> new Malformed("it does not decrypt")));
      long left = part.rows();
      while (!in.atEnd()) {
        RowBatch batch = BatchDecoder.decode(in, types);
        left -= batch.size();
        require(left >= 0, "it has more rows than the manifest says");
        for (int index : keyIndexes) {
          require(ValueCheck.firstNull(batch.column(index)) == ValueCheck.NONE, "a key is NULL");
        }
        sink.accept(batch);
      }
      require(left == 0, "it has fewer rows than the manifest says");
    } catch (Malformed e) {
      throw RefusedLog.damaged(title(part), e.reason());
    }
  }

  private String title(Part part) {
    return "The part " + part.path() + " in " + drop;
  }
}
