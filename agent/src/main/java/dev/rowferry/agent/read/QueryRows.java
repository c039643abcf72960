package dev.rowferry.agent.read;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The rows of a table or a query of a database. */
final class QueryRows implements RowSource {
  private final Database database;
  private final Connection connection;
  private final TableSchema schema;
  private final TableQuery query;
  private boolean cutShort;

  QueryRows(Database database, Connection connection, TableSchema schema, TableQuery query) {
    this.database = database;
    this.connection = connection;
    this.schema = schema;
    this.query = query;
  }

  @Override
  public void scan(Consumer<RowBatch> sink) {
    read(List.of(query.all(schema.columns())), sink);
  }

  @Override
  public void read(RowBatch keys, Consumer<RowBatch> sink) {
    List<Column> key = schema.keyColumns();
    Statements statements = query.statements();
    int step = statements.keysAtOnce(key.size());
    List<Sql> queries = new ArrayList<>();
    for (int from = 0; from < keys.size(); from += step) {
      Sql condition = statements.keyIn(key, keys, from, Math.min(keys.size(), from + step));
      queries.add(query.select(schema.columns(), condition));
    }
    read(queries, sink);
  }

  // A read that is cut short ruins the connection, so the server is asked for no more.
  @Override
  public void sample(int rows, Consumer<RowBatch> sink) {
    read(List.of(query.first(schema.columns(), rows)), sink);
  }

  private void read(List<Sql> queries, Consumer<RowBatch> sink) {
    read(schema, queries, sink);
  }

  void read(TableSchema schema, List<Sql> queries, Consumer<RowBatch> sink) {
    BatchBuilder rows = new BatchBuilder(schema.types(), sink);
    BulkReader reader = database.dialect().reader();
    cutShort = true;
    try {
      for (Sql sql : queries) {
        reader.read(connection, sql, rows);
      }
    } catch (SQLException e) {
      throw database.failure("read " + schema.name(), e);
    } catch (BadValue e) {
      throw unreadable(schema, rows.pending(), e);
    }
    cutShort = false;
    rows.flush();
  }

  // The row is filled from its first column on, so the one at fault is the first that is shorter.
  private static Failure unreadable(TableSchema schema, RowBatch pending, BadValue cause) {
    int row = pending.column(pending.width() - 1).size();
    int column = 0;
    while (pending.column(column).size() > row) {
      column++;
    }
    String key = schema.describeKey(pending, row);
    return new Failure(
        "A value of %s.%s %s"
            .formatted(schema.name(), schema.columns().get(column).name(), cause.reason()),
        "Mend the row at the source, or cast the column to text in a `query`",
        key.isEmpty() ? null : key,
        cause);
  }

  /** Whether the connection may be in the middle of a result. */
  boolean wasCutShort() {
    return cutShort;
  }
}
