package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.ServerUrl;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.proto.connection.DatabaseSpec;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

final class PostgresSessions implements Sessions {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "ApplicationName", "rowferry",
          "connectTimeout", "15",
          "loginTimeout", "30",
          "socketTimeout", "21600",
          "tcpKeepAlive", "true");

  // Values of these types travel as text, so their spelling must not depend on the server.
  private static final String SPELLINGS =
      "SET extra_float_digits = 3; SET bytea_output = hex; SET IntervalStyle = postgres;"
          + " SET standard_conforming_strings = on; SET idle_in_transaction_session_timeout = 0;";

  // Where the point groups thousands, money would read 12.34 as 1234.
  private static final String MONEY_POINT =
      "SELECT set_config('lc_monetary', 'C', false) WHERE scale(1::money::numeric) = 2;";

  // The driver gives the session this machine's zone, which would change what now() means beside
  // a timestamp, and hides the server's. The log's zone is set with it when a server is made.
  private static final String SERVER_ZONE =
      """
      SELECT set_config('TimeZone', COALESCE(
        (SELECT split_part(setting, '=', 2) FROM pg_db_role_setting, unnest(setconfig) setting
         WHERE setting ILIKE 'timezone=%'
           AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
           AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user))
         ORDER BY setrole DESC, setdatabase DESC LIMIT 1),
        current_setting('log_timezone')), false)
      """;

  @Override
  public Address address(DatabaseSpec spec, Access access) {
    ServerUrl url = ServerUrl.of(spec);
    return new Address(
        new org.postgresql.Driver(),
        "jdbc:postgresql://" + url,
        url.properties(DEFAULTS, Map.of()));
  }

  @Override
  public void prepare(Connection connection, Access access) throws SQLException {
    Jdbc.execute(connection, SPELLINGS + (access == Access.WRITE ? MONEY_POINT : "") + SERVER_ZONE);
  }

  @Override
  public Isolation beginRead(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    Jdbc.execute(
        connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SELECT 1");
    return Isolation.SNAPSHOT;
  }

  @Override
  public void beginWrite(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    // By default the planner would rather read a whole table than look up 1% of its rows.
    Jdbc.execute(
        connection,
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off;"
            + " SET LOCAL random_page_cost = 1.1");
  }

  @Override
  public SqlFault classify(SQLException error) {
    return switch (String.valueOf(error.getSQLState())) {
      // No password was given, and the server wants one.
      case "08004" -> SqlFault.LOGIN;
      case "23P01" -> SqlFault.UNIQUE;
      // A value too long for an index, and a trigger's refusal.
      case "54000", "P0001" -> SqlFault.VALUE;
      case "3F000", "0A000" -> SqlFault.STATEMENT;
      default -> SqlFault.ofState(error);
    };
  }
}
