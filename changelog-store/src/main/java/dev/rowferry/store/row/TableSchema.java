package dev.rowferry.store.row;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The shape of a table's rows.
 *
 * @param engine whose words the columns' native types are in
 * @param key empty for a table without one
 */
public record TableSchema(
    TableName name,
    String engine,
    List<Column> columns,
    List<String> key,
    List<Index> indexes,
    List<Reference> references) {
  public TableSchema {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
    indexes = List.copyOf(indexes);
    references = List.copyOf(references);
  }

  public List<LogicalType> types() {
    return columns.stream().map(Column::type).toList();
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /** The position of the column with exactly this name, or -1. */
  public int indexOf(String column) {
    return columnNames().indexOf(column);
  }

  public Column column(String name) {
    return columns.get(indexOf(name));
  }

  public int[] keyIndexes() {
    return key.stream().mapToInt(this::indexOf).toArray();
  }

  /** Where the key is in a batch of this kind of change. */
  public int[] keyIndexes(Change change) {
    return change == Change.DELETE ? IntStream.range(0, key.size()).toArray() : keyIndexes();
  }

  public List<Column> keyColumns() {
    return key.stream().map(this::column).toList();
  }

  public List<LogicalType> keyTypes() {
    return keyColumns().stream().map(Column::type).toList();
  }

  /** The key of a row of this table, as a user reads it. */
  public String describeKey(RowBatch rows, int row) {
    return Keys.describe(rows, keyIndexes(), key, row);
  }
}
