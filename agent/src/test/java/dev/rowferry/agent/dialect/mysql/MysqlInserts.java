package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.agent.dialect.BulkLoader;
import java.sql.Connection;

/** The loader of a server that has local_infile off, which the shared one cannot be made to. */
public final class MysqlInserts {
  private MysqlInserts() {}

  public static BulkLoader on(Connection connection) {
    return new MysqlInserter(connection, new MysqlStatements());
  }
}
