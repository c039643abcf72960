package dev.rowferry.agent.apply;

import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows of one table that one apply has not written. Those of earlier logs wait for another try,
 * unless a later change to their key makes them moot. Threads may share it.
 */
final class Rejects {
  /** How many more rows may wait for a later log of the same transaction to mend them. */
  private static final int WAITING_ROWS = 1_000;

  private static final int MAX_MEGABYTES = 48;

  private final String target;
  private final TargetPlan plan;
  private final TableSchema schema;
  private final int[] wholeKey;
  private final List<Reject> unindexed = new ArrayList<>();
  private final Map<ByteBuffer, Reject> earlier = new LinkedHashMap<>();
  private final List<Reject> fresh = new ArrayList<>();
  private final Bytes key = new Bytes(64);
  private long limit;
  private long freshBytes;

  Rejects(String target, TargetPlan plan) {
    this.target = target;
    this.plan = plan;
    schema = plan.schema();
    wholeKey = IntStream.range(0, schema.key().size()).toArray();
    limit = plan.options().maxRejects();
  }

  synchronized void addEarlier(List<Reject> held) {
    unindexed.addAll(held);
  }

  /** Whether a bad row is set aside; if not, it fails the apply at once. */
  synchronized boolean areAllowed() {
    return limit > 0;
  }

  /** Begins one of several logs of a transaction. */
  synchronized void nextLog() {
    limit = Math.max(limit, plan.options().maxRejects() + WAITING_ROWS);
    unindexed.addAll(fresh);
    fresh.clear();
  }

  /** Adding more than so many is sure to fail. */
  synchronized long room() {
    return Math.min(limit - fresh.size(), ((long) MAX_MEGABYTES << 20) / Reject.LEAST_BYTES);
  }

  /** Takes a row as it was to be written. */
  void add(RowBatch shaped, int row, Failure cause) {
    add(Reject.of(cause, schema.columnNames(), shaped, row));
  }

  /** Takes a row of the log that the target's own shaping refused. */
  void addUnshaped(RowBatch input, int row, Failure cause) {
    if (!areAllowed()) {
      throw cause;
    }
    RowBatch keys = schema.key().isEmpty() ? null : plan.keysOf(input.filter(i -> i == row));
    if (keys != null) {
      supersede(Change.DELETE, keys);
    }
    add(
        new Reject(
            cause.problem(),
            cause.remedy(),
            cause.detail(),
            keys == null ? Map.of() : Reject.texts(schema.key(), keys, 0),
            Reject.texts(plan.input().columnNames(), input, row)));
  }

  private synchronized void add(Reject reject) {
    fresh.add(reject);
    freshBytes += reject.sizeBytes();
    if (fresh.size() > limit) {
      throw tooMany(fresh.get(0));
    }
    if (freshBytes > (long) MAX_MEGABYTES << 20) {
      throw failure(
          "The rejected rows of %s in `%s` take more than %d MB. The first: "
              .formatted(plan.name(), target, MAX_MEGABYTES),
          fresh.get(0),
          ", or leave such rows out with `filter`");
    }
  }

  /** A snapshot has the last word on every row. */
  synchronized void forgetEarlier() {
    unindexed.clear();
    earlier.clear();
  }

  synchronized void supersede(Change change, RowBatch shaped) {
    if (schema.key().isEmpty() || (earlier.isEmpty() && unindexed.isEmpty())) {
      return;
    }
    for (Reject reject : unindexed) {
      RowBatch keys = RowBatch.empty(schema.keyTypes());
      addTo(keys, schema.keyColumns(), reject);
      earlier.put(ByteBuffer.wrap(encode(keys, wholeKey, 0).toArray()), reject);
    }
    unindexed.clear();
    int[] columns = change == Change.UPSERT ? schema.keyIndexes() : wholeKey;
    for (int row = 0; row < shaped.size(); row++) {
      Bytes encoded = encode(shaped, columns, row);
      earlier.remove(ByteBuffer.wrap(encoded.array(), 0, encoded.length()));
    }
  }

  private Bytes encode(RowBatch rows, int[] columns, int row) {
    key.setLength(0);
    Keys.encode(rows, columns, row, key);
    return key;
  }

  synchronized boolean hasRowsToRetry() {
    return waiting().anyMatch(Reject::isWorthRetrying);
  }

  /** Hands on the earlier rows that are worth another try, which count again only if they fail. */
  void retry(Consumer<RowBatch> sink) {
    List<Reject> again;
    synchronized (this) {
      again = waiting().filter(Reject::isWorthRetrying).toList();
      unindexed.removeIf(Reject::isWorthRetrying);
      earlier.values().removeIf(Reject::isWorthRetrying);
    }
    batches(again, schema.columns(), sink);
  }

  /** Hands on the keys of the rows of this log that have been rejected so far. */
  void freshKeys(Consumer<RowBatch> sink) {
    List<Reject> sofar;
    synchronized (this) {
      sofar = List.copyOf(fresh);
    }
    batches(sofar, schema.keyColumns(), sink);
  }

  synchronized boolean hasFresh() {
    return !fresh.isEmpty();
  }

  /** All that are left, unless they are more than the job allows. */
  synchronized List<Reject> settle() {
    List<Reject> all = Stream.concat(waiting(), fresh.stream()).toList();
    if (all.size() > plan.options().maxRejects()) {
      throw tooMany(all.get(0));
    }
    return all;
  }

  private Stream<Reject> waiting() {
    return Stream.concat(earlier.values().stream(), unindexed.stream());
  }

  private void batches(List<Reject> rejects, List<Column> columns, Consumer<RowBatch> sink) {
    BatchBuilder rows = new BatchBuilder(columns.stream().map(Column::type).toList(), sink);
    for (Reject reject : rejects) {
      addTo(rows.pending(), columns, reject);
      rows.endRow();
    }
    rows.flush();
  }

  private void addTo(RowBatch batch, List<Column> columns, Reject reject) {
    try {
      reject.addTo(batch, columns);
    } catch (BadValue e) {
      throw new Failure(
          "A row of %s that `%s` rejected earlier no longer fits the table's types"
              .formatted(plan.name(), target),
          "Run the job with --resync");
    }
  }

  private Failure tooMany(Reject first) {
    long allowed = plan.options().maxRejects();
    return allowed == 0
        ? failure("", first, "")
        : failure(
            "`%s` rejects more rows of %s than the %d that `max_rejects` allows. The first: "
                .formatted(target, plan.name(), allowed),
            first,
            ", or raise `max_rejects`");
  }

  private static Failure failure(String before, Reject first, String otherRemedy) {
    return new Failure(
        before + first.problem(), first.remedy() + otherRemedy, first.detail(), null);
  }
}
