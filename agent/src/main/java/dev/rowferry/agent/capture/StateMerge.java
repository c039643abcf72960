package dev.rowferry.agent.capture;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Walks the sorted entries of a read beside the state's chunks, and rewrites those that differ. */
final class StateMerge {
  private static final int CHUNK_ROWS = 1024;
  private static final int CHUNK_BYTES = 256 << 10;

  private final TableSchema schema;
  private final TableState state;
  private final Coverage coverage;
  private final KnownRows known;
  private final BatchBuilder gone;
  private final BitSet changed = new BitSet();
  private final Entries old = new Entries();
  private final Entries merged = new Entries();
  private final Entries spare = new Entries();
  private int chunk = -1;
  private int next;
  private long low;
  private boolean open;
  private boolean differs;
  private long oldRows;
  private long addedRows;

  StateMerge(
      TableSchema schema,
      TableState state,
      Coverage coverage,
      KnownRows known,
      Consumer<RowBatch> goneKeys) {
    this.schema = schema;
    this.state = state;
    this.coverage = coverage;
    this.known = known;
    gone = new BatchBuilder(schema.keyTypes(), goneKeys);
  }

  void add(Entries run) {
    for (int from = 0, to; from < run.size(); from = to) {
      int row = -1;
      for (to = from; to < run.size() && (to == from || run.compare(from, run, to) == 0); to++) {
        if (run.number(to) != Diff.ASKED) {
          if (row >= 0) {
            throw duplicate(run, to);
          }
          row = to;
        }
      }
      settle(run, from, row);
    }
  }

  /** Returns the numbers of the rows that changed. */
  BitSet finish() {
    moveTo(state.chunkCount());
    gone.flush();
    if (coverage == Coverage.ALL && oldRows != state.rows()) {
      throw new DamagedState("rows are missing from it", null);
    }
    state.merged(addedRows);
    return changed;
  }

  /** Settles one key, whose row is at {@code row} of the run, or is -1 if none came. */
  private void settle(Entries run, int key, int row) {
    if (!open || !state.holds(chunk, run.keyHash(key))) {
      moveTo(state.chunkOf(run.keyHash(key)));
      open();
    }
    int order = -1;
    while (next < old.size() && (order = old.compare(next, run, key)) < 0) {
      passOver();
    }
    boolean existed = next < old.size() && order == 0;
    boolean seen = existed && known.wasSeen(chunk, next);
    if (row < 0) {
      if (existed && !seen) {
        delete();
      }
      return;
    }
    if (seen) {
      throw duplicate(run, row);
    }
    if (!existed || old.rowHash(next) != run.rowHash(row)) {
      changed.set(Math.toIntExact(run.number(row)));
      differs = true;
    } else if (old.stamp(next) != run.stamp(row)) {
      differs = true;
    }
    next += existed ? 1 : 0;
    addedRows += existed ? 0 : 1;
    keep(run, row);
  }

  /** Ends the open chunk, and goes through those up to this one, of which the read had no entry. */
  private void moveTo(int target) {
    close();
    for (chunk++; chunk < target && coverage == Coverage.ALL; chunk++) {
      int rows = known.allSeen(chunk);
      if (rows == KnownRows.UNKNOWN) {
        open();
        close();
      } else {
        oldRows += rows;
      }
    }
    chunk = target;
  }

  private void open() {
    state.read(chunk, old);
    oldRows += old.size();
    low = state.low(chunk);
    next = 0;
    differs = false;
    open = true;
  }

  private void close() {
    if (open) {
      while (next < old.size()) {
        passOver();
      }
      if (differs) {
        state.write(low, merged, merged.size());
      }
      merged.clear();
      open = false;
    }
  }

  private void passOver() {
    if (coverage == Coverage.ALL && !known.wasSeen(chunk, next)) {
      delete();
    } else {
      keep(old, next++);
    }
  }

  private void delete() {
    Keys.decode(old.keys(), old.keyOffset(next++), gone.pending());
    gone.endRow();
    addedRows--;
    differs = true;
  }

  private void keep(Entries from, int index) {
    merged.add(
        from.keyHash(index),
        from.keys(),
        from.keyOffset(index),
        from.keyLength(index),
        from.rowHash(index),
        from.stamp(index),
        0);
    if (merged.size() >= 2 * CHUNK_ROWS || merged.sizeBytes() >= 2 * CHUNK_BYTES) {
      split();
    }
  }

  // In halves, so that both have room to grow.
  private void split() {
    int half = merged.size() / 2;
    if (half > 0 && merged.keyHash(half - 1) != merged.keyHash(half)) {
      state.write(low, merged, half);
      low = merged.keyHash(half);
      differs = true;
      spare.clear();
      IntStream.range(half, merged.size()).forEach(i -> spare.add(merged, i));
      merged.clear();
      IntStream.range(0, spare.size()).forEach(i -> merged.add(spare, i));
    }
  }

  private Failure duplicate(Entries run, int index) {
    RowBatch key = RowBatch.empty(schema.keyTypes());
    Keys.decode(run.keys(), run.keyOffset(index), key);
    return Diff.duplicate(
        schema, Keys.describe(key, IntStream.range(0, key.width()).toArray(), schema.key(), 0));
  }
}
