package dev.rowferry.agent.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;

/** All that is particular to one engine. It holds no connection, and no option of a job. */
public interface Dialect {
  /** The engine's name in logs, in URLs and in {@code ddl --dialect}. */
  String engine();

  Sessions sessions();

  Catalog catalog(Connection connection) throws SQLException;

  TypeMappings types();

  Statements statements();

  /** The dialect for this very server, which may be a fork or lack a feature. */
  default Dialect forServer(Connection connection) throws SQLException {
    return this;
  }

  default Alterations alterations(Connection connection) {
    return new Alterations(connection, statements());
  }

  default Increments increments() {
    return Increments.STANDARD;
  }

  default BulkReader reader() {
    return new JdbcReader(types());
  }

  /** The fastest loader that the server allows; it tells {@code notices} if that is a slow one. */
  default BulkLoader loader(Connection connection, Consumer<String> notices) throws SQLException {
    return new BatchLoader(connection, statements(), types());
  }
}
