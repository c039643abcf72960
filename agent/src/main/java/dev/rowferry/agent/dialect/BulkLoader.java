package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import java.sql.SQLException;
import java.util.List;

/** Inserts rows within the connection's transaction. */
public interface BulkLoader {
  /** Rows that are ready to be sent. */
  interface Load {
    /** Inserts every row unchanged, NULLs and identities too, or throws; some may then be in. */
    void run() throws SQLException;
  }

  /**
   * Does the part of a load that needs no connection, on any thread, while the server is busy with
   * the one before.
   *
   * @param table as it is written in SQL
   * @param columns the table's own, whose logical types the batch has
   */
  Load prepare(String table, List<Column> columns, RowBatch rows);
}
