package dev.rowferry.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.List;
import java.util.stream.Stream;

/**
 * Changes as the rows of a change file: the operation, then the table's columns.
 *
 * @param replaces whether the rows take the place of all that earlier files gave
 */
record ChangeRows(TableSchema table, boolean replaces) {
  static final String OPERATION_COLUMN = "_op";

  private static final LogicalType WORD = LogicalType.text(16);

  TableSchema schema() {
    List<Column> columns =
        Stream.concat(Stream.of(new Column(OPERATION_COLUMN, WORD)), table.columns().stream())
            .toList();
    return new TableSchema(
        table.name(), table.engine(), columns, table.key(), List.of(), List.of());
  }

  /** A deleted row has its key, and NULL in every other column. */
  RowBatch of(Change change, RowBatch batch) {
    byte[] word =
        (change == Change.DELETE ? "delete" : replaces ? "snapshot" : "upsert").getBytes(UTF_8);
    ColumnVector[] columns = new ColumnVector[table.columns().size() + 1];
    columns[0] = new ColumnVector(WORD);
    for (int row = 0; row < batch.size(); row++) {
      columns[0].addBytes(word);
    }
    for (int i = 0; i < table.columns().size(); i++) {
      Column column = table.columns().get(i);
      int from = change == Change.DELETE ? table.key().indexOf(column.name()) : i;
      columns[i + 1] =
          from < 0 ? ColumnVector.nulls(column.type(), batch.size()) : batch.column(from);
    }
    return new RowBatch(columns);
  }
}
