package dev.rowferry.agent.dialect.sqlite;

import dev.rowferry.agent.dialect.JdbcReader;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.store.row.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.sqlite.core.CoreStatement;

final class SqliteReader extends JdbcReader {
  private final SqliteTypes sqliteTypes;

  SqliteReader(SqliteTypes types) {
    super(types);
    sqliteTypes = types;
  }

  @Override
  public List<Column> describe(Connection connection, Sql query) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(query.jdbcText(types))) {
      // JDBC's metadata calls an expression NUMERIC, or guesses from its first value.
      statement
          .unwrap(CoreStatement.class)
          .pointer
          .safeRunConsume(
              (database, pointer) -> {
                for (int i = 0; i < database.column_count(pointer); i++) {
                  String type =
                      Objects.requireNonNullElse(
                          database.column_decltype(pointer, i), StoredClasses.UNTYPED);
                  columns.add(
                      new Column(
                          database.column_name(pointer, i), types.logical(type), true, type));
                }
              });
    }
    return StoredClasses.resolve(connection, query, columns, sqliteTypes);
  }
}
