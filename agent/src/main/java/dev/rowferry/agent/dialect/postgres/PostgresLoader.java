package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TabText;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;

/** COPY: binary where every column has a layout that we know, and text otherwise. */
final class PostgresLoader implements BulkLoader {
  /** The server works on one message while the next is on its way. */
  private static final int MESSAGE_BYTES = 1 << 16;

  private final CopyManager copies;
  private final Statements statements;

  PostgresLoader(Connection connection, Statements statements) throws SQLException {
    copies = connection.unwrap(PGConnection.class).getCopyAPI();
    this.statements = statements;
  }

  @Override
  public Load prepare(String table, List<Column> columns, RowBatch rows) {
    Bytes data = new Bytes((int) Math.min(1 << 30, rows.sizeBytes() * 9 / 8));
    Optional<BinaryCopy> binary = BinaryCopy.of(columns);
    binary.ifPresentOrElse(copy -> copy.write(rows, data), () -> writeText(rows, data));
    String sql =
        "COPY %s (%s) FROM STDIN%s"
            .formatted(
                table, statements.list("", columns), binary.isPresent() ? " (FORMAT binary)" : "");
    return () -> {
      CopyIn copy = copies.copyIn(sql);
      for (int at = 0; at < data.length(); at += MESSAGE_BYTES) {
        copy.writeToCopy(data.array(), at, Math.min(MESSAGE_BYTES, data.length() - at));
      }
      copy.endCopy();
    };
  }

  private static void writeText(RowBatch rows, Bytes out) {
    for (int row = 0; row < rows.size(); row++) {
      for (int i = 0; i < rows.width(); i++) {
        ColumnVector column = rows.column(i);
        if (column.isNull(row)) {
          TabText.putNull(out);
        } else if (column.type().isText()) {
          TabText.putEscaped(column, row, out);
        } else {
          if (column.type().isBinary()) {
            out.put('\\');
          }
          ValueText.write(column, row, out);
        }
        out.put(i + 1 < rows.width() ? '\t' : '\n');
      }
    }
  }
}
