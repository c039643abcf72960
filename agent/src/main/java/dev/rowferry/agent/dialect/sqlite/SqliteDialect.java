package dev.rowferry.agent.dialect.sqlite;

import dev.rowferry.agent.dialect.Alterations;
import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import java.sql.Connection;

public final class SqliteDialect implements Dialect {
  static final String ENGINE = "sqlite";

  private final SqliteTypes types = new SqliteTypes();
  private final SqliteStatements statements = new SqliteStatements();

  @Override
  public String engine() {
    return ENGINE;
  }

  @Override
  public Sessions sessions() {
    return new SqliteSessions();
  }

  @Override
  public Catalog catalog(Connection connection) {
    return new SqliteCatalog(connection, types, statements);
  }

  @Override
  public Alterations alterations(Connection connection) {
    return new SqliteAlterations(connection, statements());
  }

  @Override
  public Increments increments() {
    return new SqliteIncrements();
  }

  @Override
  public TypeMappings types() {
    return types;
  }

  @Override
  public Statements statements() {
    return statements;
  }

  @Override
  public BulkReader reader() {
    return new SqliteReader(types);
  }
}
