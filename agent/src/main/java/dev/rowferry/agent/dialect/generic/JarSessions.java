package dev.rowferry.agent.dialect.generic;

import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.proto.connection.DatabaseSpec;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.slf4j.LoggerFactory;

/** Sessions that ask of a driver only what its metadata says it has. */
public final class JarSessions implements Sessions {
  private static final int NETWORK_TIMEOUT_MILLIS = 6 * 3_600_000;

  private final Map<String, String> required;

  /** Takes the driver's properties without which it would bend values. */
  public JarSessions(Map<String, String> required) {
    this.required = required;
  }

  @Override
  public Address address(DatabaseSpec spec, Access access) {
    Properties properties = new Properties();
    properties.putAll(required);
    Optional.ofNullable(spec.user()).ifPresent(user -> properties.put("user", user));
    Optional.ofNullable(spec.password()).ifPresent(secret -> properties.put("password", secret));
    return new Address(DriverJars.driver(spec), spec.url(), properties);
  }

  @Override
  public void prepare(Connection connection, Access access) throws SQLException {
    if (access == Access.WRITE && !connection.getMetaData().supportsTransactions()) {
      throw new SQLException("the database has no transactions, which a target needs");
    }
    try {
      connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
    } catch (SQLFeatureNotSupportedException | AbstractMethodError e) {
      LoggerFactory.getLogger(JarSessions.class).debug("The driver sets no network timeout", e);
    }
    if (access == Access.READ) {
      connection.setReadOnly(true);
    }
  }

  // JDBC's stricter levels are snapshots in some engines, and in others block the source's writers.
  @Override
  public Isolation beginRead(Connection connection) throws SQLException {
    connection.setAutoCommit(!connection.getMetaData().supportsTransactions());
    return Isolation.COMMITTED;
  }

  @Override
  public void beginWrite(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
  }
}
