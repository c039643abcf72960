package dev.rowferry.store.log;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.crypto.KeyPair;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One table's rows on their way into parts. Several threads may add at once. A key should come only
 * once, since the order of rows is not kept.
 */
public final class TableDraft {
  /** A part ends with the batch that takes it to this. */
  private static final int PART_RAW_BYTES = 4 << 20;

  /** Smaller batches compress badly, so their rows are gathered first. */
  private static final int SMALL_BATCH_BYTES = 128 << 10;

  private static final int ROW_BYTES = Limits.BATCH_BYTES - BatchBuilder.BATCH_BYTES;

  private final TableHeader header;
  private final Supplier<DraftParts> store;
  private final Consumer<Part> sealed;
  private final Map<Change, OpenPart> open = new EnumMap<>(Change.class);
  private final List<Part> parts = new ArrayList<>();

  TableDraft(TableHeader header, Supplier<DraftParts> store, Consumer<Part> sealed) {
    this.header = header;
    this.store = store;
    this.sealed = sealed;
  }

  /** The batch is kept, and must not change afterwards. */
  public void add(Change change, RowBatch batch) {
    if (batch.size() == 0) {
      return;
    }
    KeyPair.warmUp();
    OpenPart part = open(change);
    part.check(batch);
    long bytes = batch.sizeBytes();
    if (bytes < SMALL_BATCH_BYTES || bytes > ROW_BYTES || batch.size() > Limits.BATCH_ROWS) {
      gather(part, batch);
    } else {
      append(part, batch, BatchEncoder.encode(batch));
    }
  }

  public synchronized LogTable finish() {
    for (OpenPart part : open.values()) {
      part.gathered.flush();
      seal(part);
    }
    open.clear();
    return new LogTable(header, parts);
  }

  /** Forgets every row so far, and deletes their parts. */
  public synchronized void discard() {
    open.clear();
    parts.forEach(part -> store.get().delete(part));
    parts.clear();
  }

  private synchronized OpenPart open(Change change) {
    return open.computeIfAbsent(change, OpenPart::new);
  }

  private synchronized void gather(OpenPart part, RowBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      part.gathered.addRow(batch, row);
    }
  }

  private synchronized void append(OpenPart part, RowBatch batch, ByteBuffer encoded) {
    part.batches.add(batch);
    part.encoded.add(encoded);
    part.rawBytes += batch.sizeBytes();
    if (part.rawBytes >= PART_RAW_BYTES) {
      seal(part);
    }
  }

  private void seal(OpenPart part) {
    if (part.batches.isEmpty()) {
      return;
    }
    Part done = store.get().seal(part.change, List.copyOf(part.batches), part.encoded);
    part.batches.clear();
    part.encoded.clear();
    part.rawBytes = 0;
    parts.add(done);
    sealed.accept(done);
  }

  private final class OpenPart {
    private final Change change;
    private final TableSchema schema = header.schema();
    private final List<LogicalType> types;
    private final int[] keyIndexes;
    private final BatchBuilder gathered;
    private final List<RowBatch> batches = new ArrayList<>();
    private final List<ByteBuffer> encoded = new ArrayList<>();
    private long rawBytes;

    OpenPart(Change change) {
      this.change = change;
      types = StoredParts.types(schema, change);
      keyIndexes = schema.keyIndexes(change);
      gathered = new BatchBuilder(types, this::addGathered);
    }

    private void addGathered(RowBatch batch) {
      if (batch.sizeBytes() > Limits.BATCH_BYTES) {
        throw new Failure(
            "A row of " + schema.name() + " exceeds the limit of " + (ROW_BYTES >> 20) + " MB",
            "Leave out the row with `where`, or its largest column with `drop`",
            describe(batch, batch.size() - 1),
            null);
      }
      append(this, batch, BatchEncoder.encode(batch));
    }

    // What writers would refuse must not be published, or the feed would be stuck behind it.
    void check(RowBatch batch) {
      if (!batch.types().equals(types)) {
        throw new IllegalArgumentException(batch.types() + " is not " + types);
      }
      for (int i = 0; i < types.size(); i++) {
        refuse(batch, i, ValueCheck.firstBad(batch.column(i)), "is not a valid " + types.get(i));
      }
      for (int index : keyIndexes) {
        refuse(batch, index, ValueCheck.firstNull(batch.column(index)), "is NULL, in a key");
      }
    }

    private void refuse(RowBatch batch, int column, int row, String reason) {
      if (row != ValueCheck.NONE) {
        String name = (change == Change.DELETE ? schema.key() : schema.columnNames()).get(column);
        throw new Failure(
            "A value of " + schema.name() + "." + name + " " + reason,
            "Mend the row at the source, or cast the column in a `query`",
            describe(batch, row),
            null);
      }
    }

    private String describe(RowBatch batch, int row) {
      return keyIndexes.length == 0
          ? "the table has no key"
          : Keys.describe(batch, keyIndexes, schema.key(), row);
    }
  }
}
