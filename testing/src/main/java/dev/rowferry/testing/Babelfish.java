package dev.rowferry.testing;

import org.opentest4j.TestAbortedException;

/** Babelfish for PostgreSQL can stand in for SQL Server, except where tests say it cannot. */
public final class Babelfish {
  private Babelfish() {}

  public static boolean serves(TestDatabase database) {
    return database.engine() == Engine.SQLSERVER
        && database.lines("SELECT @@VERSION").get(0).contains("Babelfish");
  }

  public static void skipBecause(TestDatabase database, String reason) {
    if (serves(database)) {
      throw new TestAbortedException("needs a real SQL Server: Babelfish " + reason);
    }
  }
}
