package dev.rowferry.agent.capture;

import dev.rowferry.agent.work.Spool;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Keeps only the last change to each key, of any number of changes, in bounded memory. */
public final class NetChange implements AutoCloseable {
  private final int[] rowKey;
  private final int[] wholeKey;
  private final RowHasher hasher = new RowHasher();
  private final EntrySorter sorter;
  private final Spool batches;
  private final List<Change> changes = new ArrayList<>();
  private int rows;

  public NetChange(TableSchema schema, Path scratch) {
    rowKey = schema.keyIndexes();
    wholeKey = IntStream.range(0, rowKey.length).toArray();
    sorter = new EntrySorter(scratch);
    batches = new Spool(scratch);
  }

  /** Later batches, and later rows of a batch, win. */
  public void add(Change change, RowBatch batch) {
    hasher.encodeKeys(batch, change == Change.UPSERT ? rowKey : wholeKey);
    for (int row = 0; row < batch.size(); row++) {
      hasher.addTo(sorter, row, 0, 0, rows);
      rows = Math.incrementExact(rows);
    }
    batches.add(batch);
    changes.add(change);
  }

  public void finish(BiConsumer<Change, RowBatch> out) {
    BitSet last = new BitSet(rows);
    sorter.drain(
        run -> {
          for (int i = 0; i < run.size(); i++) {
            if (i + 1 == run.size() || run.compare(i, run, i + 1) != 0) {
              last.set((int) run.number(i));
            }
          }
        });
    // Many small logs become few batches, and so few statements.
    Map<Change, BatchBuilder> net = new java.util.EnumMap<>(Change.class);
    Iterator<Change> change = changes.iterator();
    int[] number = {0};
    batches.replay(
        batch -> {
          BatchBuilder builder =
              net.computeIfAbsent(
                  change.next(), c -> new BatchBuilder(batch.types(), full -> out.accept(c, full)));
          for (int row = 0; row < batch.size(); row++) {
            if (last.get(number[0]++)) {
              builder.addRow(batch, row);
            }
          }
        });
    net.values().forEach(BatchBuilder::flush);
  }

  @Override
  public void close() {
    sorter.close();
    batches.close();
  }
}
