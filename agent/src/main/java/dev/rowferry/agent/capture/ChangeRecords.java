package dev.rowferry.agent.capture;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.shape.BadRows;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Passes a table's change records through the diff. A deleted key stays in the state, as a row of
 * its own kind: so a delete reaches the targets once, even of a row that this job never sent.
 */
final class ChangeRecords implements RowStream {
  private final TablePlan plan;
  private final TableSchema schema;
  private final Diff diff;
  private final LastRecords last;

  ChangeRecords(TablePlan plan, TableState state, Path scratch, BiConsumer<Change, RowBatch> out) {
    if (!plan.shape().takesDeltas()) {
      throw new InvalidInput(
          "The key of " + plan.name() + " is computed, so its change records cannot name rows",
          "Work the key out in the `query`");
    }
    this.plan = plan;
    schema = plan.schema();
    last = new LastRecords(plan.shape().input(), requireNonNull(plan.options().changes()), scratch);
    List<Column> columns = new ArrayList<>(schema.columns());
    columns.add(new Column("", LogicalType.BOOLEAN));
    TableSchema flagged =
        new TableSchema(
            schema.name(), schema.engine(), columns, schema.key(), List.of(), List.of());
    diff = new Diff(flagged, state, Coverage.SOME, scratch, (change, rows) -> unflag(rows, out));
  }

  @Override
  public void accept(RowBatch records) {
    last.add(records);
  }

  @Override
  public void finish() {
    int[] key = plan.shape().input().keyIndexes();
    last.finish(
        (change, records) ->
            plan.shape()
                .applyToDelta(
                    change,
                    change == Change.DELETE ? records.project(key) : records,
                    BadRows.STOP,
                    this::flag));
    diff.finish();
  }

  private void flag(Change change, RowBatch rows) {
    if (change == Change.DELETE && !plan.options().deletes()) {
      return;
    }
    int width = schema.columns().size();
    ColumnVector[] columns = new ColumnVector[width + 1];
    for (int i = 0; i < width; i++) {
      Column column = schema.columns().get(i);
      int index = change == Change.UPSERT ? i : schema.key().indexOf(column.name());
      columns[i] = index < 0 ? constant(column.type(), null, rows.size()) : rows.column(index);
    }
    columns[width] = constant(LogicalType.BOOLEAN, change == Change.DELETE ? 1L : 0L, rows.size());
    diff.add(new RowBatch(columns));
  }

  private static ColumnVector constant(LogicalType type, @Nullable Long value, int rows) {
    ColumnVector column = new ColumnVector(type, rows, 0);
    for (int row = 0; row < rows; row++) {
      if (value == null) {
        column.addNull();
      } else {
        column.addLong(value);
      }
    }
    return column;
  }

  private void unflag(RowBatch rows, BiConsumer<Change, RowBatch> out) {
    int width = schema.columns().size();
    ColumnVector deleted = rows.column(width);
    out.accept(
        Change.UPSERT,
        rows.project(IntStream.range(0, width).toArray()).filter(row -> deleted.getLong(row) == 0));
    out.accept(
        Change.DELETE, rows.project(schema.keyIndexes()).filter(row -> deleted.getLong(row) == 1));
  }

  @Override
  public void close() {
    last.close();
    diff.close();
  }
}
