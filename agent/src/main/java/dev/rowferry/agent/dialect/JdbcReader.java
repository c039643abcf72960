package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Reads through a plain result set, which costs an object per value. */
public class JdbcReader implements BulkReader {
  private static final int FETCH_ROWS = 1000;

  protected final TypeMappings types;

  public JdbcReader(TypeMappings types) {
    this.types = types;
  }

  @Override
  public List<Column> describe(Connection connection, Sql query) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query.jdbcText(types))) {
      query.bind(statement, types);
      ResultSetMetaData result = isCall(query) ? null : statement.getMetaData();
      if (result != null && result.getColumnCount() > 0) {
        return BulkReader.columns(result, types);
      }
      // A procedure's columns are known only once it has run.
      statement.setMaxRows(1);
      try (ResultSet rows = statement.executeQuery()) {
        return BulkReader.columns(rows.getMetaData(), types);
      }
    }
  }

  // Asked only for its shape, a procedure that fills a temporary table fails.
  private static boolean isCall(Sql query) {
    return SqlTokens.of(query.fragments().get(0), Set.of()).stream()
        .limit(1)
        .anyMatch(first -> first.is("call", "exec", "execute"));
  }

  @Override
  public void read(Connection connection, Sql query, BatchBuilder rows) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query.jdbcText(types))) {
      query.bind(statement, types);
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet result = statement.executeQuery()) {
        int width = rows.pending().width();
        while (result.next()) {
          for (int i = 0; i < width; i++) {
            types.read(result, i + 1, rows.column(i));
          }
          rows.endRow();
        }
      }
    }
  }
}
