package dev.rowferry.agent.dialect.mysql;

import com.mysql.cj.jdbc.NonRegisteringDriver;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.ServerUrl;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.InvalidInput;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

final class MysqlSessions implements Sessions {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "connectTimeout", "15000",
          "socketTimeout", "21600000",
          "maxAllowedPacket", "1073741824",
          "netTimeoutForStreamingResults", "3600");

  private static final Map<String, String> REQUIRED =
      Map.ofEntries(
          // URLs that were written for other programs often set these.
          Map.entry("characterEncoding", "UTF-8"),
          Map.entry("autoReconnect", "false"),
          // Binary results carry floats exactly, and spare the server from printing numbers.
          Map.entry("useServerPrepStmts", "true"),
          Map.entry("emulateUnsupportedPstmts", "false"),
          Map.entry("useCursorFetch", "false"),
          // The driver would take braces inside a quoted name for a JDBC escape, and cut them out.
          Map.entry("enableEscapeProcessing", "false"),
          Map.entry("processEscapeCodesForPrepStmts", "false"),
          Map.entry("tinyInt1isBit", "false"),
          Map.entry("yearIsDateType", "false"),
          Map.entry("maintainTimeStats", "false"),
          Map.entry("allowMultiQueries", "false"),
          Map.entry("allowUrlInLocalInfile", "false"),
          // Together these announce LOAD DATA LOCAL, yet leave no file that a server could ask for.
          Map.entry("allowLoadLocalInfile", "false"),
          Map.entry("allowLoadLocalInfileInPath", "/dev/null"));

  @Override
  public Address address(DatabaseSpec spec, Access access) {
    ServerUrl url = ServerUrl.of(spec);
    if (url.database().isEmpty()) {
      throw new InvalidInput(
          "The URL of `" + spec.name() + "` names no database",
          "End it with the database's name, as in " + url.hosts() + "/shop");
    }
    try {
      return new Address(
          new NonRegisteringDriver(), "jdbc:mysql://" + url, url.properties(DEFAULTS, REQUIRED));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Connection connect(Address address) throws SQLException {
    Optional<Connection> local = SameMachine.connect(address);
    return local.isPresent() ? local.get() : address.connect();
  }

  @Override
  public void prepare(Connection connection, Access access) throws SQLException {
    String text = "SET NAMES utf8mb4, sql_select_limit = 18446744073709551615";
    // A reader keeps the server's zone and mode, which users' queries were written for.
    Jdbc.execute(
        connection,
        access == Access.READ
            ? text
            : text
                + ", time_zone = '+00:00', sql_safe_updates = 0, net_read_timeout = 3600,"
                + " explicit_defaults_for_timestamp = 1, sql_mode = 'STRICT_ALL_TABLES,"
                + "NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'");
  }

  @Override
  public Isolation beginRead(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    Jdbc.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    Jdbc.execute(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    return Isolation.SNAPSHOT;
  }

  // The server's own level stays, since a statement-based binlog refuses READ COMMITTED. Nothing
  // is read before the position is locked, so the snapshot starts late enough.
  @Override
  public void beginWrite(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
  }

  @Override
  public SqlFault classify(SQLException error) {
    return switch (error.getErrorCode()) {
      case 1045, 1698 -> SqlFault.LOGIN;
      case 1049 -> SqlFault.NO_DATABASE;
      case 1044, 1142, 1143, 1227, 1290, 1370, 1792 -> SqlFault.GRANT;
      case 1062, 1586 -> SqlFault.UNIQUE;
      case 1216, 1217, 1451, 1452, 1761, 1762, 3008 -> SqlFault.REFERENCE;
      case 1021, 1040, 1114, 1205, 1213, 1412 -> SqlFault.BUSY;
      case 1053, 1317, 1927, 4031 -> SqlFault.CONNECTION;
      case 1265, 1364, 1366, 1644, 3819, 4025 -> SqlFault.VALUE;
      default -> SqlFault.ofState(error);
    };
  }
}
