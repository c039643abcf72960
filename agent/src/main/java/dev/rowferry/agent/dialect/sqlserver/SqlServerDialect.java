package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;

public final class SqlServerDialect implements Dialect {
  static final String ENGINE = "sqlserver";

  private static final String HARMLESS_MERGE =
      "DECLARE @t TABLE (c int); MERGE INTO @t AS t USING (SELECT 1 AS c) AS s ON t.c = s.c"
          + " WHEN NOT MATCHED THEN INSERT (c) VALUES (s.c);";

  private final SqlServerTypes types = new SqlServerTypes();
  private final SqlServerStatements.Upsert upsert;

  public SqlServerDialect() {
    this(SqlServerStatements.Upsert.MERGE);
  }

  private SqlServerDialect(SqlServerStatements.Upsert upsert) {
    this.upsert = upsert;
  }

  @Override
  public String engine() {
    return ENGINE;
  }

  @Override
  public Sessions sessions() {
    return new SqlServerSessions();
  }

  @Override
  public Catalog catalog(Connection connection) throws SQLException {
    return new SqlServerCatalog(connection, types);
  }

  @Override
  public Increments increments() {
    return new SqlServerIncrements();
  }

  @Override
  public TypeMappings types() {
    return types;
  }

  @Override
  public Statements statements() {
    return new SqlServerStatements(upsert);
  }

  @Override
  public Dialect forServer(Connection connection) throws SQLException {
    try {
      Jdbc.execute(connection, HARMLESS_MERGE);
      return this;
    } catch (SQLException e) {
      if (sessions().classify(e) == SqlFault.CONNECTION) {
        throw e;
      }
      return new SqlServerDialect(SqlServerStatements.Upsert.UPDATE_AND_INSERT);
    }
  }

  @Override
  public BulkLoader loader(Connection connection, Consumer<String> notices) throws SQLException {
    return new BulkCopyLoader(connection, statements(), types, notices);
  }
}
