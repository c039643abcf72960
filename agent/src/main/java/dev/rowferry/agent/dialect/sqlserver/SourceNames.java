package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.agent.capture.Watch;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.SQLException;

/** What both of the server's change logs ask about the database, and how they spell its names. */
final class SourceNames {
  private final Connection connection;
  private final Statements statements;

  SourceNames(ChangedKeys.Source source) {
    connection = source.connection();
    statements = source.dialect().statements();
  }

  static String literal(String text) {
    return "N'" + text.replace("'", "''") + "'";
  }

  String database() throws SQLException {
    return statements.quote(one("SELECT DB_NAME()"));
  }

  String user() throws SQLException {
    return statements.quote(one("SELECT USER_NAME()"));
  }

  String schema(Watch table) throws SQLException {
    String schema = table.table().name().schema();
    return schema == null ? one("SELECT SCHEMA_NAME()") : schema;
  }

  String table(Watch table) throws SQLException {
    return statements.table(new TableName(schema(table), table.table().name().name()));
  }

  /** A restore to an earlier point starts a new fork, though versions may grow past saved ones. */
  String recoveryFork() throws SQLException {
    String view = "sys.database_recovery_status";
    return Jdbc.number(connection, "SELECT count(OBJECT_ID('" + view + "'))") == 0
        ? ""
        : Jdbc.strings(
                connection,
                "SELECT recovery_fork_guid FROM " + view + " WHERE database_id = DB_ID()")
            .toString();
  }

  private String one(String query) throws SQLException {
    return Jdbc.strings(connection, query).get(0);
  }
}
