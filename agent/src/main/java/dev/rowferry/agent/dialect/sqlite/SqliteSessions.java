package dev.rowferry.agent.dialect.sqlite;

import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.InvalidInput;
import java.net.URL;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteOpenMode;

final class SqliteSessions implements Sessions {
  private static final Pattern URL =
      Pattern.compile("(?i)(?:jdbc:)?sqlite:(?:file:)?(?://)?([^?]*)(\\?.*)?");
  private static final int LOCK_WAIT_MILLIS = 60_000;
  private static final int CACHE_KILOBYTES = 32 << 10;

  @Override
  public Address address(DatabaseSpec spec, Access access) {
    Matcher url = URL.matcher(spec.url());
    if (!url.matches() || url.group(1).isBlank() || url.group(1).startsWith(":")) {
      throw new InvalidInput(
          "The URL of connection " + spec.name() + " names no SQLite file",
          "Write it as sqlite:FILE");
    }
    Path file = spec.baseDir().resolve(url.group(1)).toAbsolutePath().normalize();
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(LOCK_WAIT_MILLIS);
    config.setCacheSize(-CACHE_KILOBYTES);
    config.setGetGeneratedKeys(false);
    // They cannot be switched off within a transaction, and their cascades would eat rows.
    config.enforceForeignKeys(false);
    if (access == Access.READ) {
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    } else {
      // A transaction that has read cannot wait for the write lock, so take it first.
      config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    }
    // As a URI, because for a plain path the driver creates a missing file to see whether it can.
    String address = "jdbc:sqlite:" + file.toUri() + Objects.requireNonNullElse(url.group(2), "");
    return new Address(new JDBC(), address, config.toProperties());
  }

  @Override
  public void prepare(Connection connection, Access access) throws SQLException {
    if (access == Access.READ) {
      Jdbc.execute(connection, "PRAGMA query_only = ON");
    }
    readSchema(connection);
  }

  @Override
  public Isolation beginRead(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    readSchema(connection);
    return Isolation.SNAPSHOT;
  }

  /** Only a read finds out that the file is no database, and fixes a transaction's snapshot. */
  private static void readSchema(Connection connection) throws SQLException {
    Jdbc.number(connection, "SELECT count(*) FROM sqlite_schema");
  }

  @Override
  public void beginWrite(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
  }

  @Override
  public SqlFault classify(SQLException error) {
    if (!(error instanceof SQLiteException own)) {
      return SqlFault.ofState(error);
    }
    return switch (own.getResultCode()) {
      case SQLITE_CONSTRAINT_PRIMARYKEY, SQLITE_CONSTRAINT_UNIQUE, SQLITE_CONSTRAINT_ROWID ->
          SqlFault.UNIQUE;
      case SQLITE_CONSTRAINT_FOREIGNKEY -> SqlFault.REFERENCE;
      default ->
          switch (SQLiteErrorCode.getErrorCode(own.getResultCode().code & 0xff)) {
            case SQLITE_CONSTRAINT, SQLITE_MISMATCH, SQLITE_TOOBIG -> SqlFault.VALUE;
            case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_FULL, SQLITE_NOMEM -> SqlFault.BUSY;
            case SQLITE_CANTOPEN, SQLITE_NOTADB -> SqlFault.NO_DATABASE;
            case SQLITE_READONLY, SQLITE_PERM -> SqlFault.GRANT;
            case SQLITE_ERROR -> SqlFault.STATEMENT;
            default -> SqlFault.OTHER;
          };
    };
  }
}
