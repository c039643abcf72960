package dev.rowferry.agent.copy;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Applies changes to rows in bounded memory. The last change to a key wins. While the changes fit
 * in memory, a changed row keeps its place and new rows go last; larger ones are first split, with
 * the rows, by the hash of their keys.
 */
final class Merge {
  private static final int PARTS = 16;
  private static final int MOST_SPLITS = 8;
  private static final int BYTES_PER_ENTRY = 160;

  private final TableSchema schema;
  private final int[] key;
  private final Path scratch;
  private final long memoryBytes;
  private final BatchBuilder out;
  private final Bytes encoded = new Bytes(64);

  private record Newest(Change change, RowBatch rows, int row) {}

  Merge(TableSchema schema, Path scratch, long memoryBytes, Consumer<RowBatch> sink) {
    this.schema = schema;
    this.scratch = scratch;
    this.memoryBytes = memoryBytes;
    key = schema.keyIndexes();
    out = new BatchBuilder(schema.types(), sink);
  }

  void run(Iterator<RowBatch> rows, BatchFile changes) {
    merge(rows, changes, 0);
    out.flush();
  }

  private void merge(Iterator<RowBatch> rows, BatchFile changes, int splits) {
    if (changes.sizeBytes() + BYTES_PER_ENTRY * changes.rowCount() <= memoryBytes
        || splits == MOST_SPLITS) {
      inMemory(rows, changes);
      return;
    }
    List<BatchFile> parts = new ArrayList<>();
    try {
      while (parts.size() < 2 * PARTS) {
        parts.add(BatchFile.temporary(scratch, schema.types(), schema.keyTypes()));
      }
      rows.forEachRemaining(batch -> split(Change.UPSERT, batch, splits, parts.subList(0, PARTS)));
      changes
          .entries()
          .forEach(
              entry ->
                  split(entry.change(), entry.rows(), splits, parts.subList(PARTS, 2 * PARTS)));
      for (int i = 0; i < PARTS; i++) {
        merge(parts.get(i).rows(), parts.get(PARTS + i), splits + 1);
        parts.get(i).close();
        parts.get(PARTS + i).close();
      }
    } finally {
      parts.forEach(BatchFile::close);
    }
  }

  private void split(Change change, RowBatch rows, int splits, List<BatchFile> parts) {
    int[] columns = keyColumns(change);
    int[] partOf = new int[rows.size()];
    for (int row = 0; row < partOf.length; row++) {
      encode(rows, columns, row);
      long hash = Hashing.xxh3_64().hashBytesToLong(encoded.array(), 0, encoded.length());
      partOf[row] = Math.floorMod(hash >> (Byte.SIZE * splits), PARTS);
    }
    for (int i = 0; i < PARTS; i++) {
      int part = i;
      parts.get(i).add(change, rows.filter(row -> partOf[row] == part));
    }
  }

  private void inMemory(Iterator<RowBatch> rows, BatchFile changes) {
    Map<ByteBuffer, Newest> newest = new LinkedHashMap<>();
    for (BatchFile.Entry entry : changes.entries()) {
      int[] columns = keyColumns(entry.change());
      for (int row = 0; row < entry.rows().size(); row++) {
        encode(entry.rows(), columns, row);
        newest.put(
            ByteBuffer.wrap(encoded.toArray()), new Newest(entry.change(), entry.rows(), row));
      }
    }
    while (rows.hasNext()) {
      RowBatch batch = rows.next();
      for (int row = 0; row < batch.size(); row++) {
        encode(batch, key, row);
        Newest changed = newest.remove(ByteBuffer.wrap(encoded.array(), 0, encoded.length()));
        if (changed == null) {
          out.addRow(batch, row);
        } else {
          add(changed);
        }
      }
    }
    newest.values().forEach(this::add);
  }

  private void add(Newest changed) {
    if (changed.change() == Change.UPSERT) {
      out.addRow(changed.rows(), changed.row());
    }
  }

  private int[] keyColumns(Change change) {
    return change == Change.UPSERT ? key : IntStream.range(0, key.length).toArray();
  }

  private void encode(RowBatch rows, int[] columns, int row) {
    encoded.setLength(0);
    Keys.encode(rows, columns, row, encoded);
  }
}
