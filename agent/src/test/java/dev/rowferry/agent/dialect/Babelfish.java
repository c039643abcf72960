package dev.rowferry.agent.dialect;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;

/** Babelfish for PostgreSQL can stand in for SQL Server, except where these tests say it cannot. */
public final class Babelfish {
  private Babelfish() {}

  static boolean serves(TestDatabase database) {
    return database.engine() == Engine.SQLSERVER
        && database.lines("SELECT @@VERSION").get(0).contains("Babelfish");
  }

  public static void skipBecause(TestDatabase database, String reason) {
    assumeTrue(!serves(database), "needs a real SQL Server: Babelfish " + reason);
  }
}
