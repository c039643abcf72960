package dev.rowferry.agent.dialect.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import dev.rowferry.agent.dialect.BatchLoader;
import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Loads by bulk copy, or by batches where that could not carry a column exactly. */
final class BulkCopyLoader implements BulkLoader {
  private static final String TIMES_AS_TEXT = "sendTemporalDataTypesAsStringForBulkCopy";

  private final SQLServerConnection connection;
  private final boolean convertsTimes;
  private final BulkLoader batches;
  private final Consumer<String> notices;
  private final Set<String> told = ConcurrentHashMap.newKeySet();

  BulkCopyLoader(
      Connection connection, Statements statements, TypeMappings types, Consumer<String> notices)
      throws SQLException {
    this.connection = connection.unwrap(SQLServerConnection.class);
    this.notices = notices;
    convertsTimes = connection.getMetaData().getURL().contains(TIMES_AS_TEXT + "=false");
    batches = new BatchLoader(connection, statements, types);
  }

  @Override
  public Load prepare(String table, List<Column> columns, RowBatch rows) {
    Optional<String> obstacle =
        columns.stream().map(this::obstacle).flatMap(Optional::stream).findFirst();
    if (obstacle.isEmpty()) {
      return () -> copy(table, columns, rows);
    }
    if (told.add(obstacle.get())) {
      notices.accept("Loading by batches of inserts, which is slower, because " + obstacle.get());
    }
    return () -> insert(table, columns, rows);
  }

  private Optional<String> obstacle(Column column) {
    SqlServerType type = SqlServerType.of(column);
    if (type.isClr() || type.is("xml", "json", "sql_variant", "vector")) {
      return Optional.of("bulk copy does not take the type " + type.name());
    }
    // The driver then converts in the JVM's zone, where some times do not exist.
    return BulkRows.isTemporal(column) && convertsTimes
        ? Optional.of("the URL turns " + TIMES_AS_TEXT + " off")
        : Optional.empty();
  }

  private void copy(String table, List<Column> columns, RowBatch rows) throws SQLException {
    SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
    options.setKeepIdentity(true);
    options.setKeepNulls(true);
    options.setCheckConstraints(true);
    options.setFireTriggers(true);
    // The connection's own timeout bounds each wait.
    options.setBulkCopyTimeout(0);
    try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
      copy.setBulkCopyOptions(options);
      copy.setDestinationTableName(table);
      for (int i = 0; i < columns.size(); i++) {
        copy.addColumnMapping(i + 1, columns.get(i).name());
      }
      copy.writeToServer(new BulkRows(columns, rows));
    }
  }

  private void insert(String table, List<Column> columns, RowBatch rows) throws SQLException {
    List<String> identities =
        Jdbc.strings(
            connection,
            "SELECT name FROM sys.columns WHERE is_identity = 1 AND object_id = OBJECT_ID(?)",
            table);
    if (columns.stream().map(Column::name).noneMatch(identities::contains)) {
      batches.prepare(table, columns, rows).run();
      return;
    }
    Jdbc.execute(connection, SqlServerStatements.identityInsert(table) + "ON");
    try {
      batches.prepare(table, columns, rows).run();
    } finally {
      if (!connection.isClosed()) {
        Jdbc.execute(connection, SqlServerStatements.identityInsert(table) + "OFF");
      }
    }
  }
}
