package dev.rowferry.agent.plan;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** What `operation` and `soft_delete` make of shaped rows, before any scope is added. */
record OptionSteps(TableSchema shaped, TargetOptions options) {
  private static final LogicalType STAMP = LogicalType.temporal(LogicalType.Kind.INSTANT, 6);

  /** Whether the net effect of several logs gives what they would give one by one. */
  static boolean fold(TargetOptions options) {
    return options.operation() == Operation.MIRROR
        && options.softDelete() == null
        && !options.keepOnNull()
        && options.maxRejects() == 0
        && options.before().isEmpty()
        && options.after().isEmpty();
  }

  void check() {
    String operation = "`operation: " + Names.of(options.operation()) + "`";
    needsKey(options.operation() != Operation.MIRROR, operation);
    needsKey(options.softDelete() != null, "`soft_delete`");
    needsKey(options.keepOnNull(), "`keep_on_null`");
    String stamp = options.softDelete();
    if (stamp != null && options.operation() != Operation.MIRROR && !deletesListedRows()) {
      throw new InvalidInput(
          "%s never deletes from %s, so `soft_delete` has nothing to stamp"
              .formatted(operation, shaped.name()),
          "Remove `operation`, to stamp the rows that leave the source");
    }
    if (stamp != null && NameMatch.find(stamp, written(), Column::name).isPresent()) {
      throw new InvalidInput(
          "`soft_delete` stamps the column " + stamp + ", which " + shaped.name() + " already has",
          "Choose another name, or take the column out with `drop`");
    }
  }

  private void needsKey(boolean used, String option) {
    if (used && shaped.key().isEmpty()) {
      throw new InvalidInput(
          "The table " + shaped.name() + " has no key, by which " + option + " could find its rows",
          "Name its `key`");
    }
  }

  private boolean deletesListedRows() {
    return options.operation() == Operation.DELETE;
  }

  private List<Column> written() {
    return deletesListedRows() ? shaped.keyColumns() : shaped.columns();
  }

  TableSchema schema() {
    List<Column> columns = new ArrayList<>(written());
    if (options.softDelete() != null) {
      columns.add(new Column(options.softDelete(), STAMP));
    }
    return new TableSchema(
        shaped.name(),
        shaped.engine(),
        columns,
        shaped.key(),
        deletesListedRows() ? List.of() : shaped.indexes(),
        deletesListedRows() ? List.of() : shaped.references());
  }

  void apply(Change change, RowBatch rows, BiConsumer<Change, RowBatch> out) {
    if (deletesListedRows()) {
      if (change == Change.UPSERT) {
        out.accept(Change.DELETE, rows.project(shaped.keyIndexes()));
      }
    } else if (change == Change.UPSERT && options.softDelete() != null) {
      // Writing the stamp's absence is what brings a deleted row back.
      ColumnVector[] columns = new ColumnVector[rows.width() + 1];
      Arrays.setAll(
          columns, i -> i < rows.width() ? rows.column(i) : ColumnVector.nulls(STAMP, rows.size()));
      out.accept(change, new RowBatch(columns));
    } else {
      out.accept(change, rows);
    }
  }
}
