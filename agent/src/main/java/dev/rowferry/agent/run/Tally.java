package dev.rowferry.agent.run;

import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Counts each table's changes, in the order in which the tables first came. */
final class Tally {
  /** Rows upserted, rows deleted, and the bytes of both. */
  private final Map<TableName, long[]> counts = new LinkedHashMap<>();

  /** Counts what passes on its way to {@code next}. */
  BiConsumer<Change, RowBatch> counting(TableName table, BiConsumer<Change, RowBatch> next) {
    long[] count = of(table);
    return (change, batch) -> {
      count[change == Change.UPSERT ? 0 : 1] += batch.size();
      count[2] += batch.sizeBytes();
      next.accept(change, batch);
    };
  }

  void list(TableName table) {
    of(table);
  }

  void add(Tally other) {
    other.counts.forEach((table, count) -> Arrays.setAll(of(table), i -> of(table)[i] + count[i]));
  }

  /** Of several targets, the most that any got. */
  void raiseTo(Tally other) {
    other.counts.forEach(
        (table, count) -> Arrays.setAll(of(table), i -> Math.max(of(table)[i], count[i])));
  }

  private long[] of(TableName table) {
    return counts.computeIfAbsent(table, unused -> new long[3]);
  }

  RunReport report(long sequence, boolean changed) {
    return new RunReport(
        sequence,
        changed,
        counts.entrySet().stream()
            .map(e -> new RunReport.TableCount(e.getKey(), e.getValue()[0], e.getValue()[1]))
            .toList(),
        counts.values().stream().mapToLong(count -> count[2]).sum(),
        List.of());
  }
}
