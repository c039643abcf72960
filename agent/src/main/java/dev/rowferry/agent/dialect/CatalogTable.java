package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.TableName;
import java.util.List;
import java.util.Set;

/**
 * A table as its database has it. Every column has its native type, with any collation.
 *
 * @param identities columns that number themselves
 * @param generated columns that cannot be written: computed ones and row versions
 * @param defaulted columns that get a value when an insert names none
 */
public record CatalogTable(
    TableName name,
    List<Column> columns,
    List<String> primaryKey,
    List<Index> indexes,
    Set<String> identities,
    Set<String> generated,
    Set<String> defaulted) {

  /** A table of ordinary columns. */
  public static CatalogTable plain(TableName name, List<Column> columns, List<String> primaryKey) {
    return new CatalogTable(name, columns, primaryKey, List.of(), Set.of(), Set.of(), Set.of());
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  public Column column(String column) {
    return columns.get(columnNames().indexOf(column));
  }
}
