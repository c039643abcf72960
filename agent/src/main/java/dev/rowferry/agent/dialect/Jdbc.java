package dev.rowferry.agent.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Short statements with small results. Rows of users' tables go through the bulk paths. */
public final class Jdbc {
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  private Jdbc() {}

  public static <T> List<T> query(
      Connection connection, String sql, List<?> parameters, RowMapper<T> mapper)
      throws SQLException {
    // Without parameters nothing is prepared, so a ? in a name or an operator is left alone.
    try (Statement statement =
            parameters.isEmpty()
                ? connection.createStatement()
                : prepare(connection, sql, parameters);
        ResultSet rows =
            parameters.isEmpty()
                ? statement.executeQuery(sql)
                : ((PreparedStatement) statement).executeQuery()) {
      return map(rows, mapper);
    }
  }

  public static <T> List<T> map(ResultSet rows, RowMapper<T> mapper) throws SQLException {
    List<T> found = new ArrayList<>();
    while (rows.next()) {
      found.add(mapper.map(rows));
    }
    return found;
  }

  /** The first column of each row. */
  public static List<String> strings(Connection connection, String sql, Object... parameters)
      throws SQLException {
    return query(connection, sql, List.of(parameters), row -> row.getString(1));
  }

  /** The one number that a query gives. */
  public static long number(Connection connection, String sql) throws SQLException {
    return query(connection, sql, List.of(), row -> row.getLong(1)).get(0);
  }

  /** Returns how many rows were changed. */
  public static int update(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, List.of(parameters))) {
      return statement.executeUpdate();
    }
  }

  /** Returns how many rows were changed. */
  public static long execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // Triggers and batches give several results, and an error may wait behind the first.
      long changed = 0;
      for (boolean rows = statement.execute(sql);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        changed = rows ? changed : statement.getUpdateCount();
      }
      return changed;
    }
  }

  public static void execute(Connection connection, List<String> statements) throws SQLException {
    for (String sql : statements) {
      execute(connection, sql);
    }
  }

  private static PreparedStatement prepare(Connection connection, String sql, List<?> parameters)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
    return statement;
  }
}
