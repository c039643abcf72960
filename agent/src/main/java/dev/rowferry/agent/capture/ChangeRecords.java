package dev.rowferry.agent.capture;

import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.shape.RowStream;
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
  private final TableSchema schema;
  private final Diff diff;
  private final RowStream changes;

  ChangeRecords(TablePlan plan, TableState state, Path scratch, BiConsumer<Change, RowBatch> out) {
    schema = plan.schema();
    changes = ShapedChanges.open(plan, scratch, this::flag);
    List<Column> columns = new ArrayList<>(schema.columns());
    columns.add(new Column("", LogicalType.BOOLEAN));
    TableSchema flagged =
        new TableSchema(
            schema.name(), schema.engine(), columns, schema.key(), List.of(), List.of());
    diff = new Diff(flagged, state, Coverage.SOME, scratch, (change, rows) -> unflag(rows, out));
  }

  @Override
  public void accept(RowBatch records) {
    changes.accept(records);
  }

  @Override
  public void finish() {
    changes.finish();
    diff.finish();
  }

  private void flag(Change change, RowBatch rows) {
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
    changes.close();
    diff.close();
  }
}
