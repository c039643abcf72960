package dev.rowferry.agent.apply;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Alterations;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Savepoint;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** One connection to a target, with what is needed to write statements for it. */
record Session(Database database, Connection connection, Statements sql, Catalog catalog) {
  interface Work<T> {
    T on(Session session) throws SQLException;
  }

  static Session on(Database database, Connection connection) throws SQLException {
    Dialect dialect = database.dialect();
    return new Session(database, connection, dialect.statements(), dialect.catalog(connection));
  }

  /** Borrows a connection on which each statement commits by itself. */
  static <T> T borrow(Database database, String action, Work<T> work) {
    try (Connection connection = database.connection()) {
      return work.on(on(database, connection));
    } catch (SQLException e) {
      throw database.failure(action, e);
    }
  }

  String name() {
    return database.spec().name();
  }

  Alterations alterations() {
    return database.dialect().alterations(connection);
  }

  TypeMappings types() {
    return database.dialect().types();
  }

  /** Where the engine has no savepoints, one that cannot be rolled back to. */
  Savepoint savepoint() throws SQLException {
    return connection.getMetaData().supportsSavepoints()
        ? connection.setSavepoint()
        : new NoSavepoint();
  }

  private static final class NoSavepoint implements Savepoint {
    @Override
    public int getSavepointId() throws SQLException {
      throw new SQLFeatureNotSupportedException("the database has no savepoints");
    }

    @Override
    public String getSavepointName() throws SQLException {
      return String.valueOf(getSavepointId());
    }
  }

  long execute(String statement) throws SQLException {
    return Jdbc.execute(connection, statement);
  }

  void execute(List<String> statements) throws SQLException {
    Jdbc.execute(connection, statements);
  }

  long execute(Sql statement) throws SQLException {
    if (statement.values().isEmpty()) {
      return execute(statement.jdbcText(types()));
    }
    try (PreparedStatement prepared = connection.prepareStatement(statement.jdbcText(types()))) {
      statement.bind(prepared, types());
      return prepared.executeUpdate();
    }
  }

  /** The rows that follow FROM. */
  long count(Sql from) throws SQLException {
    Sql query = from.between("SELECT COUNT(*) FROM ", "");
    if (query.values().isEmpty()) {
      return Jdbc.number(connection, query.jdbcText(types()));
    }
    try (PreparedStatement prepared = connection.prepareStatement(query.jdbcText(types()))) {
      query.bind(prepared, types());
      try (ResultSet result = prepared.executeQuery()) {
        result.next();
        return result.getLong(1);
      }
    }
  }

  /** These columns of the first row that follows FROM, as a user reads a key. */
  Optional<String> first(String alias, List<Column> columns, String from) throws SQLException {
    String items =
        columns.stream()
            .map(column -> sql.read(alias + "." + sql.quote(column.name()), column))
            .collect(joining(", "));
    BatchBuilder rows = new BatchBuilder(columns.stream().map(Column::type).toList(), full -> {});
    RowBatch row = rows.pending();
    Sql query = Sql.of(sql.limit("SELECT " + items + " FROM " + from, 1));
    database.dialect().reader().read(connection, query, rows);
    List<String> names = columns.stream().map(Column::name).toList();
    return row.size() == 0
        ? Optional.empty()
        : Optional.of(Keys.describe(row, IntStream.range(0, names.size()).toArray(), names, 0));
  }

  /** Those of the tables that have a row, found in few round trips. */
  Set<TableName> filled(List<TableName> tables) throws SQLException {
    int step = 100;
    Set<TableName> filled = new HashSet<>();
    for (int from = 0; from < tables.size(); from += step) {
      List<TableName> some = tables.subList(from, Math.min(tables.size(), from + step));
      String tests =
          some.stream()
              .map(t -> "CASE WHEN EXISTS (SELECT 1 FROM " + sql.table(t) + ") THEN 1 ELSE 0 END")
              .collect(joining(", "));
      // Not every engine has a SELECT without FROM.
      String oneRow = "(SELECT COUNT(*) AS n FROM " + sql.table(some.get(0)) + " WHERE 1 = 0) one";
      Jdbc.query(
          connection,
          "SELECT " + tests + " FROM " + oneRow,
          List.of(),
          row -> {
            for (int i = 0; i < some.size(); i++) {
              if (row.getInt(i + 1) == 1) {
                filled.add(some.get(i));
              }
            }
            return row;
          });
    }
    return filled;
  }

  /** Columns of Rowferry's own, with the native types that this engine gives them. */
  List<Column> declare(List<Column> columns, List<String> key) {
    return TableDesign.columns(
        new TableSchema(TableName.of(""), "", columns, key, List.of(), List.of()),
        types(),
        Set.of());
  }
}
