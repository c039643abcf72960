package dev.rowferry.agent.dialect;

import dev.rowferry.proto.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.slf4j.LoggerFactory;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;

/** A versioned file of Rowferry's own, which one process uses at a time, in transactions. */
public final class LocalStore implements AutoCloseable {
  private final Connection connection;

  private LocalStore(Connection connection) {
    this.connection = connection;
  }

  /** Opens the file, and runs the statements if it is new. */
  public static LocalStore open(Path path, int version, List<String> tables) throws SQLException {
    LocalStore store =
        new LocalStore(JDBC.createConnection("jdbc:sqlite:" + path.toUri(), new Properties()));
    boolean open = false;
    try {
      store.prepare(path, version, tables);
      open = true;
      return store;
    } finally {
      if (!open) {
        store.close();
      }
    }
  }

  private void prepare(Path path, int version, List<String> tables) throws SQLException {
    Jdbc.execute(connection, List.of("PRAGMA page_size = 16384", "PRAGMA secure_delete = OFF"));
    connection.setAutoCommit(false);
    long found = Jdbc.number(connection, "PRAGMA user_version");
    if (found == 0) {
      Jdbc.execute(connection, tables);
      Jdbc.execute(connection, "PRAGMA user_version = " + version);
      connection.commit();
    } else if (found != version) {
      throw new Failure(
          "%s has format version %d, and this release reads version %d"
              .formatted(path, found, version),
          "Use the release that wrote it, or a later one");
    }
  }

  public static boolean loadLibrary() {
    try {
      return org.sqlite.SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      return false;
    }
  }

  public static boolean isDamage(SQLException error) {
    int code = error.getErrorCode() & 0xff;
    return code == SQLiteErrorCode.SQLITE_CORRUPT.code
        || code == SQLiteErrorCode.SQLITE_NOTADB.code;
  }

  public static void delete(Path path) {
    try {
      Files.deleteIfExists(path.resolveSibling(path.getFileName() + "-journal"));
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new Failure("Cannot delete " + path, "Check its folder's permissions", e.toString(), e);
    }
  }

  public Connection connection() {
    return connection;
  }

  /** Rolls back what was not committed. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      LoggerFactory.getLogger(LocalStore.class).debug("A file did not close well", e);
    }
  }
}
