package dev.rowferry.agent.dialect;

import static java.util.stream.Collectors.joining;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;

/** Loads by batches of prepared inserts, where there is no bulk path. */
public final class BatchLoader implements BulkLoader {
  public static final int WHOLE_BATCHES = Integer.MAX_VALUE;

  private final Connection connection;
  private final int batchRows;
  private final Statements statements;
  private final TypeMappings types;

  public BatchLoader(Connection connection, Statements statements, TypeMappings types) {
    this(connection, statements, types, WHOLE_BATCHES);
  }

  public BatchLoader(
      Connection connection, Statements statements, TypeMappings types, int batchRows) {
    this.batchRows = batchRows;
    this.connection = connection;
    this.statements = statements;
    this.types = types;
  }

  @Override
  public Load prepare(String table, List<Column> columns, RowBatch rows) {
    return () -> insert(table, columns, rows);
  }

  private void insert(String table, List<Column> columns, RowBatch rows) throws SQLException {
    String sql =
        "%s %s (%s) VALUES (%s)"
            .formatted(
                statements.insertInto(),
                table,
                statements.list("", columns),
                columns.stream().map(types::marker).collect(joining(", ")));
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      for (int row = 0; row < rows.size(); row++) {
        for (int i = 0; i < columns.size(); i++) {
          types.bind(insert, i + 1, columns.get(i), rows.column(i), row);
        }
        insert.addBatch();
        if ((row + 1) % batchRows == 0 || row + 1 == rows.size()) {
          insert.executeBatch();
        }
      }
    } catch (BadValue e) {
      throw new SQLDataException("a value " + e.reason(), "22000", e);
    }
  }
}
