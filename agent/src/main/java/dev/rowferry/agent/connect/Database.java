package dev.rowferry.agent.connect;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Dialects;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.Failure;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import org.slf4j.LoggerFactory;

/**
 * One database, for reading or for writing: its dialect, its pool, and its errors in plain words.
 */
public final class Database implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 32;

  private final DatabaseSpec spec;
  private final Dialect dialect;
  private final String address;
  private final SqlErrors errors;
  private final HikariDataSource pool;

  private Database(
      DatabaseSpec spec, Dialect dialect, String address, SqlErrors errors, HikariDataSource pool) {
    this.address = address;
    this.spec = spec;
    this.dialect = dialect;
    this.errors = errors;
    this.pool = pool;
  }

  /** Connects at once, so that a wrong address or password is told without the pool's waiting. */
  public static Database open(DatabaseSpec spec, Access access) {
    Dialect named = Dialects.of(spec);
    Sessions.Address address = named.sessions().address(spec, access);
    SqlErrors errors = new SqlErrors(spec, named.sessions(), address);
    DriverSource source = new DriverSource(named.sessions(), address, access);
    try {
      Connection first = source.first();
      HikariConfig config = new HikariConfig();
      config.setDataSource(source);
      config.setPoolName(spec.name());
      config.setReadOnly(first.isReadOnly());
      config.setInitializationFailTimeout(-1);
      config.setMinimumIdle(0);
      config.setMaximumPoolSize(MAX_CONNECTIONS);
      config.setIdleTimeout(Duration.ofMinutes(2).toMillis());
      String plain = place(spec, address);
      String catalog = Objects.toString(first.getCatalog(), "");
      String where = plain.endsWith(catalog) ? plain : plain + "/" + catalog;
      return new Database(
          spec, named.forServer(first), where, errors, new HikariDataSource(config));
    } catch (SQLException e) {
      source.close();
      throw errors.connecting(e);
    }
  }

  static String place(DatabaseSpec spec, Sessions.Address address) {
    return DatabaseSpec.ofUrl(spec.name(), address.jdbcUrl(), spec.baseDir())
        .address()
        .replaceFirst("^jdbc:", "");
  }

  public DatabaseSpec spec() {
    return spec;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Which database this is, whoever logs in and from whichever folder. It holds no secret. */
  public String address() {
    return address;
  }

  public Connection connection() {
    try {
      return pool.getConnection();
    } catch (SQLException e) {
      throw errors.connecting(e.getCause() instanceof SQLException cause ? cause : e);
    }
  }

  /** Gives back a connection whose reads were all complete. */
  public void endRead(Connection connection) {
    try {
      connection.rollback();
      connection.close();
    } catch (SQLException e) {
      // Nothing depends on how such a transaction ends.
      discard(connection);
    }
  }

  /** Closes for good a connection whose session may be in any state, which rolls it back. */
  public void discard(Connection connection) {
    try (Connection physical = connection.unwrap(Connection.class)) {
      pool.evictConnection(connection);
      physical.abort(Runnable::run);
    } catch (SQLException e) {
      LoggerFactory.getLogger(Database.class).debug("A broken connection did not close well", e);
    }
  }

  /** Makes later work use new sessions, since a server gives some grants only to those. */
  public void reconnect() {
    pool.getHikariPoolMXBean().softEvictConnections();
  }

  public SqlFault classify(SQLException error) {
    return dialect.sessions().classify(error);
  }

  /** The failure to throw; {@code action} completes "Cannot ...", as in "read the table orders". */
  public Failure failure(String action, SQLException error) {
    return errors.failure(action, error);
  }

  /** The server's own words, on one line and without the password. */
  public String detail(SQLException error) {
    return errors.detail(error);
  }

  @Override
  public void close() {
    pool.close();
  }
}
