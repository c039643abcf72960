package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.dialect.Alterations;
import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;

/** PostgreSQL, which reads and loads by COPY. */
public final class PostgresDialect implements Dialect {
  private final PostgresTypes types = new PostgresTypes();

  @Override
  public String engine() {
    return PostgresTypes.ENGINE;
  }

  @Override
  public Sessions sessions() {
    return new PostgresSessions();
  }

  @Override
  public Catalog catalog(Connection connection) throws SQLException {
    return new PostgresCatalog(connection, types);
  }

  @Override
  public Alterations alterations(Connection connection) {
    return new PostgresAlterations(connection, statements());
  }

  @Override
  public Increments increments() {
    return new PostgresIncrements();
  }

  @Override
  public TypeMappings types() {
    return types;
  }

  @Override
  public Statements statements() {
    return new PostgresStatements();
  }

  @Override
  public BulkReader reader() {
    return new PostgresReader(types);
  }

  @Override
  public BulkLoader loader(Connection connection, Consumer<String> notices) throws SQLException {
    return new PostgresLoader(connection, statements());
  }
}
