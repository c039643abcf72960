package dev.rowferry.agent.dialect.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.RuntimeProperty;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TabText;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueText;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;

/** LOAD DATA LOCAL, from memory. */
final class MysqlLoader implements BulkLoader {
  private final JdbcConnection connection;
  private final Statements statements;

  MysqlLoader(Connection connection, Statements statements) throws SQLException {
    this.connection = connection.unwrap(JdbcConnection.class);
    this.statements = statements;
  }

  @Override
  public Load prepare(String table, List<Column> columns, RowBatch rows) {
    Bytes text = new Bytes((int) Math.min(1 << 30, rows.sizeBytes() * 5 / 4));
    for (int row = 0; row < rows.size(); row++) {
      for (int i = 0; i < rows.width(); i++) {
        write(rows.column(i), row, text);
        text.put(i + 1 < rows.width() ? '\t' : '\n');
      }
    }
    int count = rows.size();
    return () -> send(statement(table, columns), text, count);
  }

  private static void write(ColumnVector column, int row, Bytes out) {
    if (column.isNull(row)) {
      TabText.putNull(out);
    } else if (column.type().isText()) {
      TabText.putEscaped(column, row, out);
    } else {
      writePlain(column, row, out);
    }
  }

  /** A value that is neither NULL nor text, as the server reads it. Binary is hex. */
  static void writePlain(ColumnVector column, int row, Bytes out) {
    switch (column.type().kind()) {
      case BOOLEAN -> ValueText.integer(column.getLong(row), out);
      // The server reads a double and narrows it, and the greatest float's short text is too great.
      case FLOAT32 -> ValueText.float64(column.getDouble(row), out);
      case BINARY, FIXED_BINARY ->
          ValueText.hex(column.array(), column.offset(row), column.length(row), out);
      case INSTANT -> ValueText.timestamp(column.getLong(row), "", out);
      default -> ValueText.write(column, row, out);
    }
  }

  /** What turns the text in a variable into the column's value. */
  private static String decoded(Column column, String text) {
    if (column.type().isBinary()) {
      return "UNHEX(" + text + ")";
    }
    return takesNoText(column) ? "CAST(CAST(" + text + " AS DECIMAL(20)) AS UNSIGNED)" : text;
  }

  /** From text, BIT would take the characters, and YEAR would take 0 for 2000. */
  static boolean takesNoText(Column column) {
    return MysqlTypes.base(column.nativeType()).matches("bit|year");
  }

  private String statement(String table, List<Column> columns) {
    StringJoiner fields = new StringJoiner(", ", " (", ")");
    StringJoiner conversions = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    for (int i = 0; i < columns.size(); i++) {
      String name = statements.quote(columns.get(i).name());
      String variable = "@v" + i;
      String value = decoded(columns.get(i), variable);
      fields.add(value.equals(variable) ? name : variable);
      if (!value.equals(variable)) {
        conversions.add(name + " = " + value);
      }
    }
    return "LOAD DATA LOCAL INFILE 'rows' INTO TABLE "
        + table
        + " CHARACTER SET utf8mb4"
        + fields
        + conversions;
  }

  private void send(String sql, Bytes text, int rows) throws SQLException {
    // The driver sends whatever file the server names, unless it has a stream to send instead. So
    // it is allowed to send only while it has one.
    RuntimeProperty<Boolean> allowed =
        connection.getPropertySet().getBooleanProperty(PropertyKey.allowLoadLocalInfile);
    try (JdbcStatement statement = (JdbcStatement) connection.createStatement()) {
      statement.setLocalInfileInputStream(new ByteArrayInputStream(text.array(), 0, text.length()));
      allowed.setValue(true);
      int loaded;
      try {
        loaded = statement.executeUpdate(sql);
      } finally {
        allowed.setValue(false);
      }
      statement.setLocalInfileInputStream(null);
      // LOCAL turns every bad value and duplicate key into a warning, whatever the mode.
      refuseWarnings(statement);
      if (loaded != rows) {
        throw new SQLDataException("the server took " + loaded + " of " + rows + " rows", "22000");
      }
    }
  }

  static void refuseWarnings(Statement statement) throws SQLException {
    for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
      // 1592 is only about statement-based replication.
      if (next.getErrorCode() != 1592) {
        throw new SQLDataException(
            String.valueOf(next.getMessage()).replaceFirst(" at row [0-9]+$", ""),
            "22000",
            next.getErrorCode());
      }
    }
  }
}
