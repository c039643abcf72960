package dev.rowferry.agent.capture;

import dev.rowferry.agent.work.Spool;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the rows of one read with the state, hands on those that changed and the keys that are
 * gone, and leaves the state as it will be once they are published.
 *
 * <p>Against an empty state every row is new, and is handed on at once. Otherwise nothing is handed
 * on before {@link #finish}, when the read is known to be complete.
 */
public final class Diff implements AutoCloseable {
  /** In place of a row's number, for a key that was asked for. */
  static final long ASKED = -1;

  private final TableSchema schema;
  private final int[] key;
  private final TableState state;
  private final Coverage coverage;
  private final BiConsumer<Change, RowBatch> out;
  private final boolean allNew;
  private final RowHasher hasher = new RowHasher();
  private final KnownRows known;
  private final EntrySorter sorter;
  private final Spool doubtful;
  private final BatchBuilder setAside;
  private final Path scratch;
  private long setAsideRows;

  public Diff(
      TableSchema schema,
      TableState state,
      Coverage coverage,
      Path scratch,
      BiConsumer<Change, RowBatch> out) {
    this.schema = schema;
    this.state = state;
    this.coverage = coverage;
    this.scratch = scratch;
    this.out = out;
    key = schema.keyIndexes();
    allNew = state.rows() == 0;
    known = KnownRows.ofRows(state, coverage == Coverage.ALL ? state.rows() : 0);
    sorter = new EntrySorter(scratch);
    doubtful = new Spool(scratch);
    setAside = new BatchBuilder(schema.types(), doubtful::add);
  }

  public void add(RowBatch rows) {
    add(rows, null);
  }

  /** The stamps, one to a row, are kept beside the rows' hashes but publish nothing. */
  public void add(RowBatch rows, long @Nullable [] stamps) {
    add(rows, rows, stamps);
  }

  /** Compares other columns of the same rows, with the key among them, in place of their own. */
  public void addComparing(RowBatch rows, RowBatch compared) {
    add(rows, compared, null);
  }

  private void add(RowBatch rows, RowBatch compared, long @Nullable [] stamps) {
    refuseNullKeys(schema, rows);
    hasher.encodeKeys(rows, key);
    long[] hashes = hasher.hashRows(compared);
    long[] stamped = stamps == null ? new long[hashes.length] : stamps;
    if (allNew) {
      for (int row = 0; row < hashes.length; row++) {
        hasher.addTo(sorter, row, hashes[row], stamped[row], 0);
      }
      out.accept(Change.UPSERT, rows);
      return;
    }
    int[] places = known.find(hasher, hashes, stamped);
    for (int row = 0; row < hashes.length; row++) {
      if (places[row] == KnownRows.UNKNOWN) {
        hasher.addTo(sorter, row, hashes[row], stamped[row], setAsideRows++);
        setAside.addRow(rows, row);
      } else if (!known.see(places[row])) {
        throw duplicate(schema, schema.describeKey(rows, row));
      }
    }
  }

  /** Says that the read was asked for these keys, so that those which it did not bring are gone. */
  public void asked(RowBatch keys) {
    hasher.encodeKeys(keys, IntStream.range(0, keys.width()).toArray());
    for (int row = 0; row < keys.size(); row++) {
      hasher.addTo(sorter, row, 0, 0, ASKED);
    }
  }

  /** Hands on the changed rows, then the deleted keys. */
  public void finish() {
    setAside.flush();
    if (setAsideRows > 0 && known.hasAll()) {
      // Changes are all but certain, so an empty batch lets targets get ready during the merge.
      out.accept(Change.UPSERT, RowBatch.empty(schema.types()));
    }
    try (Spool gone = new Spool(scratch)) {
      StateMerge merge = new StateMerge(schema, state, coverage, known, gone::add);
      sorter.drain(merge::add);
      BitSet changed = merge.finish();
      int[] first = {0};
      doubtful.replay(
          rows -> {
            int offset = first[0];
            first[0] += rows.size();
            out.accept(Change.UPSERT, rows.filter(row -> changed.get(offset + row)));
          });
      gone.replay(keys -> out.accept(Change.DELETE, keys));
    }
  }

  static void refuseNullKeys(TableSchema schema, RowBatch rows) {
    for (int index : schema.keyIndexes()) {
      ColumnVector column = rows.column(index);
      for (int row = 0; row < column.size(); row++) {
        if (column.isNull(row)) {
          throw new Failure(
              "A row of %s has NULL in its key column %s"
                  .formatted(schema.name(), schema.columns().get(index).name()),
              "Choose a `key` that every row has, or leave such rows out with `where`",
              schema.describeKey(rows, row),
              null);
        }
      }
    }
  }

  static Failure duplicate(TableSchema schema, String key) {
    return new Duplicate(schema, key);
  }

  /** Two rows of one read have the same key. */
  public static final class Duplicate extends Failure {
    private Duplicate(TableSchema schema, String key) {
      super(
          "The table %s has a duplicate in its key, %s"
              .formatted(schema.name(), String.join(", ", schema.key())),
          "Choose a `key` that is unique, or mend the rows",
          key,
          null);
    }
  }

  @Override
  public void close() {
    known.close();
    sorter.close();
    doubtful.close();
  }
}
