package dev.rowferry.agent.verify;

import dev.rowferry.agent.apply.HeldRows;
import dev.rowferry.agent.capture.Coverage;
import dev.rowferry.agent.capture.Diff;
import dev.rowferry.agent.capture.KeySet;
import dev.rowferry.agent.capture.NetChange;
import dev.rowferry.agent.capture.StateStore;
import dev.rowferry.agent.capture.TableState;
import dev.rowferry.agent.shape.Order;
import dev.rowferry.agent.work.Shelf;
import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a table that has a key, by the diff: the target's rows become its state, and the
 * expected rows are its read. What comes out as changed is then looked up in the target, value by
 * value.
 */
final class KeyedComparison {
  private final Sides sides;
  private final Verdict verdict;
  private final Repair repair;
  private final int[] key;
  private final int[] wholeKey;
  private final TableSchema keys;

  /** Keys that the diff may call gone, though a row is expected under them. */
  private final Shelf accounted;

  private final Shelf gone;

  KeyedComparison(Sides sides, Verdict verdict, Repair repair, SpillFile file) {
    this.sides = sides;
    this.verdict = verdict;
    this.repair = repair;
    List<Column> columns = sides.held().key();
    key = columns.stream().mapToInt(sides.held().columns()::indexOf).toArray();
    wholeKey = IntStream.range(0, key.length).toArray();
    keys = keyedBy(columns, columns);
    accounted = new Shelf(file);
    gone = new Shelf(file);
  }

  private TableSchema keyedBy(List<Column> key, List<Column> columns) {
    List<String> names = key.stream().map(Column::name).toList();
    return new TableSchema(verdict.table(), "", columns, names, List.of(), List.of());
  }

  void run(StateStore store) {
    TableState state = store.startAgain(keys);
    takeHeld(state);
    takeExpected(state);
    if (gone.rows() > 0) {
      findExtra();
    }
  }

  private void takeHeld(TableState state) {
    try (Diff diff = new Diff(keys, state, Coverage.ALL, sides.scratch(), (change, rows) -> {})) {
      sides.readHeld(
          all -> {
            verdict.heldRows += all.size();
            RowBatch rows = all.filter(row -> !KeySet.hasNull(all, key, row));
            if (rows.size() < all.size() && sides.isWhole()) {
              addExtra(all.project(key).filter(row -> KeySet.hasNull(all, key, row)));
              repair.needsEveryRow();
            }
            diff.addComparing(rows.project(key), rows.project(sides.compared()));
          });
      try {
        diff.finish();
      } catch (Diff.Duplicate e) {
        repair.cannotMendAll();
        throw new HeldRows.Flaw(
            "Two rows have the same key, of which one must be deleted by hand", e.detail());
      }
    }
  }

  private void takeExpected(TableState state) {
    // The shaped columns ride along, so that a row which differs can be staged as any other is.
    List<Column> carried = new ArrayList<>(keys.columns());
    sides.plan().schema().columns().forEach(column -> carried.add(column.named("")));
    Coverage coverage = sides.isWhole() ? Coverage.ALL : Coverage.SOME;
    try (Diff diff =
        new Diff(
            keyedBy(keys.columns(), carried), state, coverage, sides.scratch(), this::changed)) {
      sides.readExpected(
          (change, shaped, converted) -> {
            if (change == Change.DELETE) {
              diff.asked(converted);
            } else {
              verdict.expectedRows += shaped.size();
              diff.addComparing(
                  beside(converted.project(key), shaped), converted.project(sides.compared()));
            }
          },
          this::unfit);
      diff.finish();
    }
  }

  private static RowBatch beside(RowBatch left, RowBatch right) {
    ColumnVector[] columns = new ColumnVector[left.width() + right.width()];
    Arrays.setAll(columns, i -> i < left.width() ? left.column(i) : right.column(i - left.width()));
    return new RowBatch(columns);
  }

  // The target keeps the last version of such a row that it could take.
  private void unfit(Failure failure, @Nullable RowBatch itsKey) {
    verdict.expectedRows++;
    verdict.add(Finding.Kind.UNFIT, () -> Sides.unfit(failure));
    repair.cannotMendAll();
    if (itsKey != null) {
      accounted.add(itsKey);
    }
  }

  private void changed(Change change, RowBatch rows) {
    if (change == Change.DELETE) {
      gone.add(rows);
    } else if (rows.size() > 0) {
      lookUp(rows.project(IntStream.range(key.length, rows.width()).toArray()));
    }
  }

  /** Compares these shaped rows alone. */
  void lookUp(RowBatch shaped) {
    HeldRows held = sides.held();
    RowBatch converted = held.convert(Change.UPSERT, shaped, (row, failure) -> {}).converted();
    RowBatch wanted = Sides.unpadded(held.respelling().apply(converted));
    KeySet asked = new KeySet(keys.types(), new KeySet.Budget(Long.MAX_VALUE));
    int[] rowOfKey = new int[wanted.size()];
    for (int row = 0; row < wanted.size(); row++) {
      asked.add(wanted, key, row);
      rowOfKey[asked.indexOf(wanted, key, row)] = row;
    }
    BitSet present = new BitSet();
    BitSet different = new BitSet();
    held.find(
        wanted.project(key),
        padded -> {
          RowBatch found = Sides.unpadded(padded);
          for (int at = 0; at < found.size(); at++) {
            // A key that only the target's collation takes as the same is another row's.
            int number = asked.indexOf(found, key, at);
            if (number >= 0) {
              present.set(rowOfKey[number]);
              different.set(rowOfKey[number], differs(wanted, rowOfKey[number], found, at));
            }
          }
        });
    for (int row = present.nextClearBit(0);
        row < wanted.size();
        row = present.nextClearBit(row + 1)) {
      int absent = row;
      verdict.add(
          Finding.Kind.MISSING,
          () -> finding(Finding.Kind.MISSING, wanted, key, absent, List.of()));
    }
    accounted.add(wanted.project(key).filter(present::get));
    repair.add(Finding.Kind.MISSING, shaped.filter(row -> !present.get(row)));
    repair.add(Finding.Kind.DIFFERENT, shaped.filter(different::get));
  }

  private boolean differs(RowBatch wanted, int row, RowBatch found, int at) {
    boolean nullIsAnything = sides.plan().options().keepOnNull();
    List<String> columns =
        IntStream.of(sides.compared())
            .filter(i -> !(nullIsAnything && wanted.column(i).isNull(row)))
            .filter(i -> !same(wanted.column(i), row, found.column(i), at))
            .mapToObj(i -> sides.held().columns().get(i).name())
            .toList();
    if (!columns.isEmpty()) {
      verdict.add(
          Finding.Kind.DIFFERENT, () -> finding(Finding.Kind.DIFFERENT, wanted, key, row, columns));
    }
    return !columns.isEmpty();
  }

  private static boolean same(ColumnVector left, int i, ColumnVector right, int j) {
    return left.isNull(i) == right.isNull(j)
        && (left.isLong()
            ? left.getLong(i) == right.getLong(j)
            : Order.of(LogicalType.BINARY).compare(left, i, right, j) == 0);
  }

  private void findExtra() {
    try (NetChange net = new NetChange(keys, sides.scratch())) {
      gone.replay(rows -> net.add(Change.DELETE, rows));
      accounted.replay(rows -> net.add(Change.UPSERT, rows));
      net.finish(
          (change, rows) -> {
            if (change == Change.DELETE) {
              addExtra(rows);
              repair.add(Finding.Kind.EXTRA, rows);
            }
          });
    }
  }

  private void addExtra(RowBatch extra) {
    for (int row = 0; row < extra.size(); row++) {
      int at = row;
      verdict.add(
          Finding.Kind.EXTRA, () -> finding(Finding.Kind.EXTRA, extra, wholeKey, at, List.of()));
    }
  }

  private Finding finding(
      Finding.Kind kind, RowBatch rows, int[] itsKey, int row, List<String> columns) {
    return new Finding(kind, Keys.describe(rows, itsKey, keys.key(), row), columns, null);
  }
}
