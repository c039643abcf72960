package dev.rowferry.agent.dialect.generic;

import dev.rowferry.agent.dialect.BatchLoader;
import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.proto.connection.DatabaseSpec;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * A database that is reached through its user's own driver, with plain JDBC and standard SQL. An
 * engine that needs other words extends it.
 */
public class GenericDialect implements Dialect {
  private final String engine;
  private final Sessions sessions;
  private final TypeMappings types;
  private final Statements statements;
  private final int batchRows;

  /** Knows only how to connect, and learns the rest from the driver in {@link #forServer}. */
  public static Dialect of(DatabaseSpec spec) {
    int batchRows = Objects.requireNonNullElse(spec.batchSize(), BatchLoader.WHOLE_BATCHES);
    Sessions sessions = new JarSessions(Map.of());
    return new GenericDialect(
        "generic",
        sessions,
        new DriverTypes(List.of()),
        new StandardStatements("\"", 0),
        batchRows) {
      @Override
      public Dialect forServer(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        return new GenericDialect(
            "generic " + database.getDatabaseProductName(),
            sessions,
            DriverTypes.of(database),
            new StandardStatements(
                database.getIdentifierQuoteString(), database.getMaxColumnNameLength()),
            batchRows);
      }
    };
  }

  protected GenericDialect(
      String engine, Sessions sessions, TypeMappings types, Statements statements, int batchRows) {
    this.engine = engine;
    this.sessions = sessions;
    this.types = types;
    this.statements = statements;
    this.batchRows = batchRows;
  }

  @Override
  public final String engine() {
    return engine;
  }

  @Override
  public final Sessions sessions() {
    return sessions;
  }

  @Override
  public final Catalog catalog(Connection connection) throws SQLException {
    return new MetadataCatalog(connection, types, statements);
  }

  @Override
  public final TypeMappings types() {
    return types;
  }

  @Override
  public final Statements statements() {
    return statements;
  }

  @Override
  public final BulkLoader loader(Connection connection, Consumer<String> notices) {
    return new BatchLoader(connection, statements, types, batchRows);
  }
}
