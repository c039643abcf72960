package dev.rowferry.agent.shape;

import dev.rowferry.agent.copy.BatchFile;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the rows with the lowest keys, and hands them on in order. Without a key, the first. */
final class LowestRows implements AutoCloseable {
  private static final int MEMORY_BYTES = 16 << 20;
  private static final int RUN_BATCH_BYTES = 128 << 10;
  private static final int MOST_RUNS = 64;

  private final long limit;
  private final int width;
  private final List<LogicalType> types;
  private final Order[] orders;
  private final Path scratch;
  private final Consumer<RowBatch> sink;
  private final List<BatchFile> runs = new ArrayList<>();
  private RowBatch held;
  private long passed;

  /** A row that enough others come before, so that no row from it on can be needed. */
  private @Nullable RowBatch cutoff;

  private interface RowSink {
    void accept(RowBatch rows, int row);
  }

  LowestRows(
      long limit,
      List<LogicalType> rowTypes,
      List<LogicalType> keyTypes,
      Path scratch,
      Consumer<RowBatch> sink) {
    this.limit = limit;
    this.scratch = scratch;
    this.sink = sink;
    width = rowTypes.size();
    types = Stream.concat(rowTypes.stream(), keyTypes.stream()).toList();
    orders = keyTypes.stream().map(Order::of).toArray(Order[]::new);
    held = RowBatch.empty(types);
  }

  void add(RowBatch rows, RowBatch keys) {
    if (orders.length == 0) {
      RowBatch first = rows.filter(row -> passed + row < limit);
      passed += first.size();
      if (first.size() > 0) {
        sink.accept(first);
      }
      return;
    }
    ColumnVector[] columns = new ColumnVector[types.size()];
    Arrays.setAll(columns, i -> i < width ? rows.column(i) : keys.column(i - width));
    RowBatch keyed = new RowBatch(columns);
    for (int row = 0; row < keyed.size() && limit > 0; row++) {
      if (cutoff == null || compare(keyed, row, cutoff, 0) <= 0) {
        held.addRow(keyed, row);
      }
    }
    if (held.size() / 2 >= limit || held.sizeBytes() > MEMORY_BYTES) {
      RowBatch lowest = RowBatch.empty(types);
      merge(List.of(), lowest::addRow);
      held = lowest;
      if (held.sizeBytes() > MEMORY_BYTES / 2) {
        spill();
      }
    }
  }

  void finish() {
    BatchBuilder out = new BatchBuilder(types.subList(0, width), sink);
    merge(runs, out::addRow);
    out.flush();
  }

  private void spill() {
    List<BatchFile> merged = runs.size() < MOST_RUNS ? List.of() : List.copyOf(runs);
    BatchFile run = BatchFile.temporary(scratch, types);
    runs.add(run);
    RowBatch[] pending = {RowBatch.empty(types)};
    merge(
        merged,
        (rows, row) -> {
          pending[0].addRow(rows, row);
          if (pending[0].sizeBytes() > RUN_BATCH_BYTES) {
            run.add(Change.UPSERT, pending[0]);
            pending[0] = RowBatch.empty(types);
          }
        });
    run.add(Change.UPSERT, pending[0]);
    held = RowBatch.empty(types);
    runs.removeAll(merged);
    merged.forEach(BatchFile::close);
  }

  /** Hands on, in order, the lowest of the rows that are held and of these runs. */
  private void merge(List<BatchFile> files, RowSink out) {
    PriorityQueue<Cursor> queue =
        new PriorityQueue<>((a, b) -> compare(a.rows, a.row, b.rows, b.row));
    Stream.concat(Stream.of(List.of(sorted(held)).iterator()), files.stream().map(BatchFile::rows))
        .map(batches -> new Cursor(batches, RowBatch.empty(types)))
        .filter(Cursor::next)
        .forEach(queue::add);
    for (long count = 1; count <= limit && !queue.isEmpty(); count++) {
      Cursor lowest = queue.remove();
      out.accept(lowest.rows, lowest.row);
      if (count == limit) {
        cutoff = lowest.rows.filter(row -> row == lowest.row);
      }
      if (lowest.next()) {
        queue.add(lowest);
      }
    }
  }

  private RowBatch sorted(RowBatch rows) {
    RowBatch sorted = RowBatch.empty(types);
    IntStream.range(0, rows.size())
        .boxed()
        .sorted((a, b) -> compare(rows, a, rows, b))
        .limit(limit)
        .forEach(row -> sorted.addRow(rows, row));
    return sorted;
  }

  // A NULL comes first, so that it reaches whoever refuses it.
  private int compare(RowBatch left, int leftRow, RowBatch right, int rightRow) {
    int sign = 0;
    for (int i = 0; i < orders.length && sign == 0; i++) {
      ColumnVector a = left.column(width + i);
      ColumnVector b = right.column(width + i);
      sign =
          a.isNull(leftRow) || b.isNull(rightRow)
              ? Boolean.compare(b.isNull(rightRow), a.isNull(leftRow))
              : orders[i].compare(a, leftRow, b, rightRow);
    }
    return sign;
  }

  @Override
  public void close() {
    runs.forEach(BatchFile::close);
  }

  private static final class Cursor {
    private final Iterator<RowBatch> batches;
    private RowBatch rows;
    private int row;

    Cursor(Iterator<RowBatch> batches, RowBatch none) {
      this.batches = batches;
      rows = none;
    }

    boolean next() {
      for (row++; row >= rows.size() && batches.hasNext(); row = 0) {
        rows = batches.next();
      }
      return row < rows.size();
    }
  }
}
