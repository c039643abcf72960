package dev.rowferry.agent.capture;

import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Compares every row's key and watermark with the state, and so finds the rows to read: the new and
 * the restamped, whenever they were committed; the recent; and those that are gone.
 */
final class StampScan implements AutoCloseable {
  private static final int MIN_KEYS = 2000;

  /** Reading a row by its key costs as much as scanning several. */
  private static final int ROWS_PER_KEY = 5;

  private final TableState state;
  private final Watermark watermark;
  private final ColumnVector floor;
  private final KeySet keys;
  private final int[] key;
  private final RowHasher hasher = new RowHasher();
  private final KnownRows known;
  private final EntrySorter unknown;
  private final BatchBuilder differing;
  private final Entries old = new Entries();
  private int chunk = -1;
  private int next;
  private long goneRows;
  private boolean usable = true;

  StampScan(
      List<LogicalType> keyTypes,
      TableState state,
      Watermark watermark,
      ColumnVector floor,
      Path scratch) {
    this.state = state;
    this.watermark = watermark;
    this.floor = floor;
    keys = new KeySet(keyTypes, new KeySet.Budget());
    key = IntStream.range(0, keyTypes.size()).toArray();
    known = KnownRows.ofStamps(state);
    unknown = new EntrySorter(scratch);
    differing = new BatchBuilder(keyTypes, this::addAll);
  }

  /** Takes the key's columns, and then the watermark's. */
  void add(RowBatch rows) {
    for (int row = 0; row < rows.size() && usable; row++) {
      // A full read will name it.
      usable = !KeySet.hasNull(rows, key, row);
    }
    if (!usable) {
      return;
    }
    ColumnVector values = rows.column(key.length);
    hasher.encodeKeys(rows, key);
    long[] keyHashes = new long[rows.size()];
    long[] stamps = new long[rows.size()];
    for (int row = 0; row < stamps.length; row++) {
      keyHashes[row] = hasher.keyHash(row);
      stamps[row] = Watermark.stamp(values, row);
    }
    int[] places = known.find(hasher, keyHashes, stamps);
    for (int row = 0; row < places.length; row++) {
      if (places[row] == KnownRows.UNKNOWN) {
        hasher.addTo(unknown, row, 0, stamps[row], 0);
      } else if (!known.see(places[row])) {
        usable = false;
      }
      if (watermark.isRecent(values, row, floor)) {
        want(rows, row);
      }
    }
  }

  /** The rows to read, or nothing if it is better to read them all. */
  Optional<Wanted> finish() {
    if (usable) {
      unknown.drain(this::settle);
      moveTo(state.chunkCount());
      differing.flush();
    }
    return usable ? Optional.of(new Wanted(keys, keys.size() - goneRows)) : Optional.empty();
  }

  private void settle(Entries run) {
    for (int i = 0; i < run.size() && usable; i++) {
      if (chunk < 0 || !state.holds(chunk, run.keyHash(i))) {
        moveTo(state.chunkOf(run.keyHash(i)));
        open();
      }
      int order = -1;
      while (next < old.size() && (order = old.compare(next, run, i)) < 0) {
        passOver();
      }
      boolean existed = next < old.size() && order == 0;
      if (!existed || old.stamp(next) != run.stamp(i)) {
        Keys.decode(run.keys(), run.keyOffset(i), differing.pending());
        differing.endRow();
      }
      next += existed ? 1 : 0;
    }
  }

  /** Ends the open chunk, and goes through those before this one. */
  private void moveTo(int target) {
    while (true) {
      while (next < old.size()) {
        passOver();
      }
      if (++chunk >= target) {
        return;
      }
      if (known.allSeen(chunk) == KnownRows.UNKNOWN) {
        open();
      }
    }
  }

  private void open() {
    state.read(chunk, old);
    next = 0;
  }

  private void passOver() {
    if (!known.wasSeen(chunk, next)) {
      Keys.decode(old.keys(), old.keyOffset(next), differing.pending());
      differing.endRow();
      goneRows++;
    }
    next++;
  }

  private void addAll(RowBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      want(batch, row);
    }
  }

  private void want(RowBatch batch, int row) {
    usable =
        usable
            && keys.add(batch, key, row)
            && keys.size() <= Math.max(MIN_KEYS, state.rows() / ROWS_PER_KEY);
  }

  @Override
  public void close() {
    known.close();
    unknown.close();
  }
}
