package dev.rowferry.agent.connect;

import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Sessions;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Opens and prepares connections through one driver, so that no other driver is loaded. */
final class DriverSource implements DataSource {
  private final Sessions sessions;
  private final Sessions.Address address;
  private final Access access;
  private final AtomicReference<@Nullable Connection> spare = new AtomicReference<>();

  DriverSource(Sessions sessions, Sessions.Address address, Access access) {
    this.sessions = sessions;
    this.address = address;
    this.access = access;
  }

  /** Opens a connection, which is also the first that the pool will get. */
  Connection first() throws SQLException {
    Connection connection = getConnection();
    spare.set(connection);
    return connection;
  }

  void close() {
    try (Connection unused = spare.getAndSet(null)) {
      // Closing it is all there is to do.
    } catch (SQLException e) {
      LoggerFactory.getLogger(DriverSource.class).debug("A connection did not close well", e);
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection connection = spare.getAndSet(null);
    if (connection != null) {
      return connection;
    }
    connection = sessions.connect(address);
    try {
      sessions.prepare(connection, access);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) {}

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
