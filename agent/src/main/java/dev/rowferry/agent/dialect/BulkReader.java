package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads a query's rows as they come, holding few of them at once. */
public interface BulkReader {
  /** The columns that a query gives, found without reading its rows. All are nullable. */
  List<Column> describe(Connection connection, Sql query) throws SQLException;

  /**
   * Adds every row, column by column in order, and does not flush. After any exception the
   * connection may be in the middle of a result, and is good only for closing.
   */
  void read(Connection connection, Sql query, BatchBuilder rows) throws SQLException;

  static List<Column> columns(ResultSetMetaData result, TypeMappings types) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      String nativeType = types.nativeType(result, i);
      columns.add(
          new Column(result.getColumnLabel(i), types.logical(nativeType), true, nativeType));
    }
    return columns;
  }
}
