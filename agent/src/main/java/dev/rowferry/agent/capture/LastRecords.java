package dev.rowferry.agent.capture;

import dev.rowferry.agent.shape.ColumnNames;
import dev.rowferry.agent.shape.Order;
import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.agent.shape.expr.RowFault;
import dev.rowferry.agent.shape.expr.Scope;
import dev.rowferry.agent.work.Spool;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Changes;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Of any number of change records in any order, picks the last of each key, in bounded memory. */
final class LastRecords implements AutoCloseable {
  private static final long PASS_BYTES = 24 << 20;
  private static final int BYTES_PER_RECORD = 40;

  private final TableSchema schema;
  private final int[] key;
  private final int[] orderBy;
  private final @Nullable Formula deletedWhen;
  private final long passBytes;
  private final Spool records;

  /** Each record's key, then what orders it, and last whether it is an upsert. */
  private final Spool headings;

  private long headingBytes;

  LastRecords(TableSchema schema, Changes changes, Path scratch) {
    this(schema, changes, scratch, PASS_BYTES);
  }

  LastRecords(TableSchema schema, Changes changes, Path scratch, long passBytes) {
    this.schema = schema;
    this.passBytes = passBytes;
    key = schema.keyIndexes();
    orderBy =
        changes.orderBy().stream()
            .mapToInt(
                name -> ColumnNames.require(name, schema.columnNames(), "order_by", schema.name()))
            .toArray();
    Scope scope =
        new Scope(
            schema.columns(),
            () -> {
              throw new InvalidInput("`deleted_when` cannot use a mask", "Test the column itself");
            });
    deletedWhen =
        changes.deletedWhen() == null
            ? null
            : Formula.condition(changes.deletedWhen(), scope, "`deleted_when` of " + schema.name());
    records = new Spool(scratch);
    headings = new Spool(scratch);
  }

  void add(RowBatch batch) {
    Diff.refuseNullKeys(schema, batch);
    ColumnVector deleted = deletedWhen == null ? null : evaluate(deletedWhen, batch);
    ColumnVector upserts = new ColumnVector(LogicalType.BOOLEAN, batch.size(), 0);
    for (int row = 0; row < batch.size(); row++) {
      upserts.addLong(deleted == null || deleted.getLong(row) == 0 ? 1 : 0);
    }
    RowBatch heading =
        new RowBatch(
            Stream.concat(
                    IntStream.concat(IntStream.of(key), IntStream.of(orderBy))
                        .mapToObj(batch::column),
                    Stream.of(upserts))
                .toArray(ColumnVector[]::new));
    headingBytes += heading.sizeBytes() + (long) BYTES_PER_RECORD * batch.size();
    headings.add(heading);
    records.add(batch);
  }

  private ColumnVector evaluate(Formula condition, RowBatch batch) {
    try {
      return condition.evaluate(batch);
    } catch (RowFault e) {
      throw new Failure(
          "Cannot work out `deleted_when` of " + schema.name() + ": a value " + e.reason(),
          "Mend the record, or guard the expression with CASE",
          schema.describeKey(batch, e.row()),
          e);
    }
  }

  /** Hands on whole records, also for deletes. */
  void finish(BiConsumer<Change, RowBatch> out) {
    BitSet upserts = new BitSet();
    BitSet deletes = new BitSet();
    long passes = headingBytes / passBytes + 1;
    for (long share = 0; share < passes; share++) {
      Pass pass = new Pass(share, passes);
      headings.replay(pass::add);
      pass.mark(upserts, deletes);
    }
    int[] first = {0};
    records.replay(
        batch -> {
          int offset = first[0];
          first[0] += batch.size();
          Map.of(Change.UPSERT, upserts, Change.DELETE, deletes)
              .forEach(
                  (change, last) -> {
                    RowBatch some = batch.filter(row -> last.get(offset + row));
                    if (some.size() > 0) {
                      out.accept(change, some);
                    }
                  });
        });
  }

  /** Settles the keys whose hashes fall to one share. */
  private final class Pass {
    private final long share;
    private final long shares;
    private final int[] headingKey = IntStream.range(0, key.length).toArray();
    private final RowHasher hasher = new RowHasher();
    private final KeySet keys = new KeySet(schema.keyTypes(), new KeySet.Budget(Long.MAX_VALUE));
    private final RowBatch leaders;
    private final List<Order> orders;
    private int[] leaderOfKey = new int[16];
    private int[] recordOfKey = new int[16];
    private int seen;

    Pass(long share, long shares) {
      this.share = share;
      this.shares = shares;
      List<LogicalType> types = new ArrayList<>();
      IntStream.of(orderBy).forEach(i -> types.add(schema.columns().get(i).type()));
      // An update may come as a delete and an insert at one moment, so the insert goes last.
      types.add(LogicalType.BOOLEAN);
      leaders = RowBatch.empty(types);
      orders = types.stream().map(Bounds::order).toList();
    }

    void add(RowBatch heading) {
      hasher.encodeKeys(heading, headingKey);
      RowBatch ranks = heading.project(IntStream.range(key.length, heading.width()).toArray());
      for (int row = 0; row < heading.size(); row++, seen = Math.incrementExact(seen)) {
        if (hasher.keyHash(row) % shares != share) {
          continue;
        }
        int index = keys.indexOf(heading, headingKey, row);
        if (index < 0) {
          index = keys.size();
          keys.add(heading, headingKey, row);
          if (index == leaderOfKey.length) {
            leaderOfKey = Arrays.copyOf(leaderOfKey, 2 * index);
            recordOfKey = Arrays.copyOf(recordOfKey, 2 * index);
          }
        } else if (isBefore(ranks, row, leaderOfKey[index])) {
          continue;
        }
        leaderOfKey[index] = leaders.size();
        recordOfKey[index] = seen;
        leaders.addRow(ranks, row);
      }
    }

    /** NULL is before every value. */
    private boolean isBefore(RowBatch ranks, int row, int leader) {
      for (int i = 0; i < orders.size(); i++) {
        ColumnVector mine = ranks.column(i);
        ColumnVector theirs = leaders.column(i);
        int order =
            mine.isNull(row) || theirs.isNull(leader)
                ? Boolean.compare(theirs.isNull(leader), mine.isNull(row))
                : orders.get(i).compare(mine, row, theirs, leader);
        if (order != 0) {
          return order < 0;
        }
      }
      return false;
    }

    void mark(BitSet upserts, BitSet deletes) {
      ColumnVector isUpsert = leaders.column(leaders.width() - 1);
      for (int i = 0; i < keys.size(); i++) {
        (isUpsert.getLong(leaderOfKey[i]) == 1 ? upserts : deletes).set(recordOfKey[i]);
      }
    }
  }

  @Override
  public void close() {
    records.close();
    headings.close();
  }
}
