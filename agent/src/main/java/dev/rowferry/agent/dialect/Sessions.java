package dev.rowferry.agent.dialect;

import dev.rowferry.proto.connection.DatabaseSpec;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;

/** How to reach an engine, and the settings without which its driver or server bends values. */
public interface Sessions {
  /** What a driver needs in order to connect. It holds the password, so it is never printed. */
  record Address(Driver driver, String jdbcUrl, Properties properties) {
    public Connection connect() throws SQLException {
      Connection connection = driver.connect(jdbcUrl, properties);
      if (connection == null) {
        throw new SQLException("the driver does not take this URL");
      }
      return connection;
    }

    @Override
    public String toString() {
      return "Address";
    }
  }

  /** What the reads of one transaction see. */
  enum Isolation {
    /** One moment, in every table. */
    SNAPSHOT,
    /** Whatever is committed as they go, so a scan can miss a row that is being moved. */
    COMMITTED
  }

  Address address(DatabaseSpec spec, Access access);

  default Connection connect(Address address) throws SQLException {
    return address.connect();
  }

  /** Sets up a connection that has just been opened, while it still commits by itself. */
  void prepare(Connection connection, Access access) throws SQLException;

  /** Starts a read-only transaction, which ends with a rollback. */
  Isolation beginRead(Connection connection) throws SQLException;

  /** Starts a transaction in which each statement sees what was committed before it. */
  default void beginWrite(Connection connection) throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    connection.setAutoCommit(false);
  }

  default SqlFault classify(SQLException error) {
    return SqlFault.ofState(error);
  }
}
