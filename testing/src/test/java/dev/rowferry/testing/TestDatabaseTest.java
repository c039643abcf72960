package dev.rowferry.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TestDatabaseTest {
  @ParameterizedTest
  @EnumSource
  void givesEachTestItsOwnDatabase(Engine engine) {
    try (TestDatabase one = TestDatabase.create(engine);
        TestDatabase other = TestDatabase.create(engine)) {
      String create = "CREATE TABLE t (id INT, name VARCHAR(9))";
      one.execute(create, "INSERT INTO t VALUES (1, 'a'), (2, NULL)");
      other.execute(create);
      assertThat(one.lines("SELECT * FROM t ORDER BY id")).containsExactly("1|a", "2|NULL");
      assertThat(other.rows("SELECT * FROM t")).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void oneDriverPreparesOnBothServers(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine);
        Connection connection =
            DriverManager.getConnection(database.jdbcUrl() + "&useServerPrepStmts=true")) {
      database.execute("CREATE TABLE t (f FLOAT)", "INSERT INTO t VALUES (1.234567)");
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      connection.setReadOnly(true);
      try (PreparedStatement select = connection.prepareStatement("SELECT f FROM t")) {
        select.setFetchSize(Integer.MIN_VALUE);
        try (ResultSet result = select.executeQuery()) {
          assertThat(result.next()).isTrue();
          // The text protocol would give six digits.
          assertThat(result.getFloat(1)).isEqualTo(1.234567f);
        }
      }
    }
  }

  @Test
  void keepsTheOptionsOfAGivenUrl() {
    Server server =
        Server.parse(Engine.SQLSERVER, "jdbc:sqlserver://db;encrypt=false;user=sa;password=p@ss");
    assertThat(server.url("x")).isEqualTo("sqlserver://sa:p%40ss@db:1433/x?encrypt=false");
    assertThat(server.jdbcUrl("x"))
        .isEqualTo("jdbc:sqlserver://db:1433;encrypt=false;user=sa;password=p@ss;databaseName=x");
  }
}
