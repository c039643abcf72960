package dev.rowferry.agent.dialect.sqlite;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.store.row.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Types the columns that declare none, and a query's expressions, by the values in them. */
final class StoredClasses {
  /** Starts the native type of such a column; the type that its values have follows. */
  static final String UNTYPED = "ANY";

  private StoredClasses() {}

  /** The same columns, which are all of the query's, with the untyped ones typed by one scan. */
  static List<Column> resolve(
      Connection connection, Sql query, List<Column> columns, SqliteTypes types)
      throws SQLException {
    int[] untyped =
        IntStream.range(0, columns.size())
            .filter(i -> UNTYPED.equalsIgnoreCase(columns.get(i).nativeType()))
            .toArray();
    if (untyped.length == 0) {
      return columns;
    }
    Sql scan =
        query.between(
            IntStream.range(0, columns.size())
                .mapToObj(i -> "c" + i)
                .collect(joining(", ", "WITH rowferry_rows (", ") AS (")),
            Arrays.stream(untyped)
                .mapToObj(i -> "total(DISTINCT " + bit("c" + i) + ")")
                .collect(joining(", ", "\n) SELECT ", " FROM rowferry_rows")));
    List<Column> resolved = new ArrayList<>(columns);
    try (PreparedStatement statement = connection.prepareStatement(scan.jdbcText(types))) {
      scan.bind(statement, types);
      try (ResultSet found = statement.executeQuery()) {
        found.next();
        for (int i = 0; i < untyped.length; i++) {
          Column column = columns.get(untyped[i]);
          String type = UNTYPED + " " + typeOf(found.getInt(i + 1));
          resolved.set(
              untyped[i], new Column(column.name(), types.logical(type), column.nullable(), type));
        }
      }
    }
    return resolved;
  }

  private static String bit(String column) {
    return "CASE typeof(%s) WHEN 'integer' THEN 1 WHEN 'real' THEN 2 WHEN 'text' THEN 4 WHEN 'blob' THEN 8 END"
        .formatted(column);
  }

  // Any other mixture is taken for text, so that reading names the first value that is not.
  private static String typeOf(int bits) {
    return switch (bits) {
      case 1 -> "INTEGER";
      case 2 -> "REAL";
      case 3 -> "NUMERIC";
      case 8 -> "BLOB";
      default -> "TEXT";
    };
  }
}
