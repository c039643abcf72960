package dev.rowferry.agent.dialect.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.ServerUrl;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.proto.connection.DatabaseSpec;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class SqlServerSessions implements Sessions {
  /** Also as jTDS and Microsoft's first driver spelled it. */
  private static final Pattern DRIVERS_OWN_URL =
      Pattern.compile(
          "(?is)(?:jdbc:(?:jtds:|microsoft:)?)?sqlserver://([^/?@;:]*(?::[0-9]+)?)(?:/([\\w-]+))?(;.*)?");

  private static final Pattern PASSWORD =
      Pattern.compile("(?i);\\s*password\\s*=\\s*(?:\\{((?:[^}]|}})*+)}|([^;]*))");

  private static final Map<String, String> DEFAULTS =
      Map.of("applicationName", "rowferry", "loginTimeout", "15", "socketTimeout", "21600000");

  private static final Map<String, String> REQUIRED =
      Map.of(
          "sendStringParametersAsUnicode", "true",
          "responseBuffering", "adaptive",
          "selectMethod", "direct",
          // It would regenerate identities and skip triggers.
          "useBulkCopyForBatchInsert", "false",
          // Stages of different shapes share a name.
          "cacheBulkCopyMetadata", "false",
          // Or a lost session would come back without its stages and settings.
          "connectRetryCount", "0");

  // A server's own defaults could hide counts, cut text, or make overflows NULL.
  private static final String SETTINGS =
      "SET ANSI_WARNINGS ON; SET ANSI_PADDING ON; SET ARITHABORT ON; SET NOCOUNT OFF;"
          + " SET XACT_ABORT OFF; SET TEXTSIZE 2147483647";

  @Override
  public Address address(DatabaseSpec spec, Access access) {
    Matcher own = DRIVERS_OWN_URL.matcher(spec.url());
    if (!own.matches()) {
      ServerUrl url = ServerUrl.of(spec);
      Properties properties = url.properties(DEFAULTS, REQUIRED);
      if (!url.database().isEmpty()) {
        properties.put(
            "databaseName", URLDecoder.decode(url.database().replace("+", "%2B"), UTF_8));
      }
      return new Address(new SQLServerDriver(), "jdbc:sqlserver://" + url.hosts(), properties);
    }
    String settings =
        (own.group(2) == null ? "" : ";databaseName=" + own.group(2))
            + Objects.requireNonNullElse(own.group(3), "")
                .replaceFirst("(?i);instance=", ";instanceName=");
    Properties properties = new Properties();
    properties.putAll(REQUIRED);
    // Also as a property, which is where errors look for what to hide.
    Matcher password = PASSWORD.matcher(settings);
    while (password.find()) {
      properties.put(
          "password",
          password.group(1) == null
              ? password.group(2).strip()
              : password.group(1).replace("}}", "}"));
    }
    Optional.ofNullable(spec.user()).ifPresent(user -> properties.put("user", user));
    Optional.ofNullable(spec.password()).ifPresent(secret -> properties.put("password", secret));
    // Properties win over the URL, and later settings in it over earlier ones.
    String defaults =
        DEFAULTS.entrySet().stream().map(setting -> ";" + setting).sorted().collect(joining());
    return new Address(
        new SQLServerDriver(),
        "jdbc:sqlserver://" + own.group(1) + defaults + settings,
        properties);
  }

  @Override
  public void prepare(Connection connection, Access access) throws SQLException {
    Jdbc.execute(connection, SETTINGS);
  }

  @Override
  public Isolation beginRead(Connection connection) throws SQLException {
    boolean snapshots =
        Jdbc.number(
                connection,
                "SELECT count(*) FROM sys.databases"
                    + " WHERE name = DB_NAME() AND snapshot_isolation_state = 1")
            > 0;
    connection.setTransactionIsolation(
        snapshots
            ? ISQLServerConnection.TRANSACTION_SNAPSHOT
            : Connection.TRANSACTION_READ_COMMITTED);
    connection.setAutoCommit(false);
    return snapshots ? Isolation.SNAPSHOT : Isolation.COMMITTED;
  }

  @Override
  public SqlFault classify(SQLException error) {
    return switch (error.getErrorCode()) {
      case 18452, 18456, 18470, 18486, 18487, 18488 -> SqlFault.LOGIN;
      case 911, 4060, 4063 -> SqlFault.NO_DATABASE;
      case 229, 230, 262, 297, 300, 916, 1088, 2760, 3906, 8104, 15247 -> SqlFault.GRANT;
      case 1505, 2601, 2627 -> SqlFault.UNIQUE;
      // One number serves both kinds of constraint.
      case 547 ->
          String.valueOf(error.getMessage()).contains("CHECK")
              ? SqlFault.VALUE
              : SqlFault.REFERENCE;
      case 220, 241, 242, 245, 515, 1946, 2628, 4815, 4816, 4863, 8114, 8115, 8152, 8169, 50000 ->
          SqlFault.VALUE;
      case 701, 1105, 1204, 1205, 1222, 3960, 3961, 9002, 40197, 40501, 40613 -> SqlFault.BUSY;
      case 102, 105, 156, 195, 207, 208, 209, 1033, 2812, 4104, 8155, 8156 -> SqlFault.STATEMENT;
      default -> SqlFault.ofState(error);
    };
  }
}
