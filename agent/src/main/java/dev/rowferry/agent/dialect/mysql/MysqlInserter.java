package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueText;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Many rows to each INSERT, for a server that forbids LOAD DATA LOCAL, as MySQL does by default.
 */
final class MysqlInserter implements BulkLoader {
  private static final int STATEMENT_BYTES = 1 << 20;

  private final Connection connection;
  private final Statements statements;

  MysqlInserter(Connection connection, Statements statements) {
    this.connection = connection;
    this.statements = statements;
  }

  @Override
  public Load prepare(String table, List<Column> columns, RowBatch rows) {
    String head = "INSERT INTO " + table + " (" + statements.list("", columns) + ") VALUES ";
    List<String> inserts = new ArrayList<>();
    Bytes values = new Bytes(STATEMENT_BYTES);
    boolean[] unquoted = new boolean[columns.size()];
    for (int i = 0; i < unquoted.length; i++) {
      unquoted[i] = MysqlLoader.takesNoText(columns.get(i));
    }
    for (int row = 0; row < rows.size(); row++) {
      values.put(values.length() == 0 ? "(" : ",(");
      for (int i = 0; i < rows.width(); i++) {
        literal(rows.column(i), row, unquoted[i], values);
        values.put(i + 1 < rows.width() ? ',' : ')');
      }
      if (values.length() >= STATEMENT_BYTES || row + 1 == rows.size()) {
        inserts.add(head + values);
        values.setLength(0);
      }
    }
    return () -> {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        for (String insert : inserts) {
          statement.executeUpdate(insert);
          MysqlLoader.refuseWarnings(statement);
        }
      }
    };
  }

  // Text travels as hex, so that no value can be read as SQL.
  private static void literal(ColumnVector column, int row, boolean bare, Bytes out) {
    if (column.isNull(row)) {
      out.put("NULL");
    } else if (column.type().isText() || column.type().isBinary()) {
      out.put(column.type().isText() ? "_utf8mb4 X'" : "X'");
      ValueText.hex(column.array(), column.offset(row), column.length(row), out);
      out.put('\'');
    } else {
      out.put(bare ? ' ' : '\'');
      MysqlLoader.writePlain(column, row, out);
      out.put(bare ? ' ' : '\'');
    }
  }
}
