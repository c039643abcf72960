package dev.rowferry.agent.dialect.mysql;

import com.mysql.cj.jdbc.JdbcConnection;
import dev.rowferry.agent.dialect.Alterations;
import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;

/** MySQL and MariaDB, both through Connector/J. */
public final class MysqlDialect implements Dialect {
  private final Flavor flavor;
  private final MysqlTypes types;

  private MysqlDialect(Flavor flavor) {
    this.flavor = flavor;
    types = new MysqlTypes(flavor);
  }

  public static MysqlDialect mysql() {
    return new MysqlDialect(Flavor.MYSQL);
  }

  public static MysqlDialect mariadb() {
    return new MysqlDialect(Flavor.MARIADB);
  }

  @Override
  public Dialect forServer(Connection connection) throws SQLException {
    String version = connection.unwrap(JdbcConnection.class).getServerVersion().toString();
    return version.contains("MariaDB") ? mariadb() : mysql();
  }

  @Override
  public String engine() {
    return flavor.engine();
  }

  @Override
  public Sessions sessions() {
    return new MysqlSessions();
  }

  @Override
  public Catalog catalog(Connection connection) throws SQLException {
    return new MysqlCatalog(connection, types);
  }

  @Override
  public Alterations alterations(Connection connection) {
    return new MysqlAlterations(connection, statements());
  }

  @Override
  public Increments increments() {
    return new MysqlIncrements(flavor);
  }

  @Override
  public TypeMappings types() {
    return types;
  }

  @Override
  public Statements statements() {
    return new MysqlStatements();
  }

  @Override
  public BulkReader reader() {
    return new MysqlReader(types);
  }

  @Override
  public BulkLoader loader(Connection connection, Consumer<String> notices) throws SQLException {
    BulkLoader loader = fastestLoader(connection, notices);
    return (table, columns, rows) ->
        loader.prepare(table, columns, JsonDoubles.respell(columns, rows));
  }

  private BulkLoader fastestLoader(Connection connection, Consumer<String> notices)
      throws SQLException {
    if (Jdbc.number(connection, "SELECT @@local_infile") == 1) {
      return new MysqlLoader(connection, statements());
    }
    notices.accept("The server has local_infile off, so rows go in by INSERT, which is slower");
    return new MysqlInserter(connection, statements());
  }
}
