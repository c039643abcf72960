package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads by COPY, which sends one row at a time whatever their size. */
final class PostgresReader implements BulkReader {
  private final TypeMappings types;

  PostgresReader(TypeMappings types) {
    this.types = types;
  }

  @Override
  public List<Column> describe(Connection connection, Sql query) throws SQLException {
    String text = query.text(i -> cast("NULL", query.values().get(i)));
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet none = statement.executeQuery("SELECT * FROM (" + text + "\n) q LIMIT 0")) {
        return BulkReader.columns(none.getMetaData(), types);
      }
    }
  }

  @Override
  public void read(Connection connection, Sql query, BatchBuilder rows) throws SQLException {
    CopyOut copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("COPY (" + bound(connection, query) + "\n) TO STDOUT");
    int width = rows.pending().width();
    if (copy.getFieldCount() != width) {
      throw new SQLException("its columns changed while the job ran", "40000");
    }
    for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
      int at = 0;
      for (int i = 0; i < width; i++) {
        at = value(line, at, rows.column(i)) + 1;
      }
      rows.endRow();
    }
  }

  /** COPY takes no parameters, so the values are bound to settings, which the query reads. */
  private static String bound(Connection connection, Sql query) throws SQLException {
    if (!query.values().isEmpty()) {
      Object[] values =
          query.values().stream().map(v -> ValueText.of(v.vector(), v.row())).toArray();
      Jdbc.strings(
          connection,
          "SELECT count(set_config('rowferry.v' || (n - 1), v, true))"
              + " FROM unnest(?) WITH ORDINALITY u (v, n)",
          connection.createArrayOf("text", values));
    }
    return query.text(
        i -> {
          Sql.Value value = query.values().get(i);
          boolean isNull = value.vector().isNull(value.row());
          return cast(isNull ? "NULL" : "current_setting('rowferry.v" + i + "')", value);
        });
  }

  private static String cast(String text, Sql.Value value) {
    return "CAST(" + text + " AS " + PostgresTypes.castType(value.column()) + ")";
  }

  /** Adds the value that starts here, undoing its escapes in place, and returns where it ends. */
  private static int value(byte[] line, int start, ColumnVector into) {
    if (line[start] == '\\' && line[start + 1] == 'N') {
      into.addNull();
      return start + 2;
    }
    int at = start;
    while (line[at] != '\t' && line[at] != '\n' && line[at] != '\\') {
      at++;
    }
    int end = at;
    for (; line[at] != '\t' && line[at] != '\n'; at++) {
      line[end++] = line[at] == '\\' ? unescape(line[++at]) : line[at];
    }
    ValueParser.add(into, line, start, end);
    return at;
  }

  private static byte unescape(byte letter) {
    return switch (letter) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0b;
      default -> letter;
    };
  }
}
