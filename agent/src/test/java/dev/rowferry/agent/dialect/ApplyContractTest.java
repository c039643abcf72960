package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ApplyContractTest {
  private static final Column ID = new Column("id", LogicalType.INT32);
  private static final Column NAME = new Column("name", LogicalType.text(20));

  @ParameterizedTest
  @EnumSource
  void upsertsOnlyTheRowsThatDifferAtAll(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      session.server.execute("CREATE TABLE t (id int PRIMARY KEY, name varchar(20))");
      CatalogTable table = session.describe("t");
      session.load(table, "1|same", "2|case", "3|space", "4|", "5|NULL", "6|NULL", "7|kept");
      String[] staged = {"1|same", "2|CASE", "3|space ", "4|NULL", "5|", "6|NULL", "8|new"};

      long changed = 0;
      for (String sql : session.statements.upsert(session.stage(table, staged))) {
        changed += Jdbc.execute(session.connection, sql);
      }

      assertThat(session.read(table)).hasSize(8).contains(staged).contains("7|kept");
      assertThat(changed).isEqualTo(5);
    }
  }

  @Test
  void mergesAsItUpdatesAndInserts() throws SQLException {
    try (Session session = new Session(Engine.POSTGRESQL)) {
      CatalogTable table = session.create("t", List.of("id"), ID, NAME);
      session.load(table, "1|same", "2|old", "3|kept");
      Move move = session.stage(table, "1|same", "2|NULL", "3|left out", "4|new");

      long changed =
          Jdbc.execute(session.connection, session.statements.merge(move.where("s.id <> 3")));

      assertThat(session.read(table)).containsExactly("1|same", "2|NULL", "3|kept", "4|new");
      assertThat(changed).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void deletesStagedKeysAndRollsBackWhole(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      CatalogTable table = session.create("t", List.of("id"), ID, NAME);
      session.load(table, "1|a", "2|b");
      Statements statements = session.statements;

      session.dialect.sessions().beginWrite(session.connection);
      Move move = session.stage(table, "2|x", "3|y");
      String on = statements.matches("t", "s", move.key());
      Jdbc.execute(session.connection, statements.deleteJoined(move.table(), move.stage(), on));
      Jdbc.execute(session.connection, statements.dropStage(move.stage()));
      session.load(table, "4|d");

      assertThat(session.read(table)).containsExactly("1|a", "4|d");
      session.connection.rollback();
      assertThat(session.read(table)).containsExactly("1|a", "2|b");
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsIdentitiesAndLeavesComputedColumns(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      String identity =
          switch (engine) {
            case MYSQL, MARIADB -> "int AUTO_INCREMENT";
            case POSTGRESQL -> "int GENERATED ALWAYS AS IDENTITY";
            case SQLSERVER -> "int IDENTITY";
            case SQLITE -> "integer";
          };
      String computed =
          engine == Engine.SQLSERVER ? "AS (n * 2)" : "int GENERATED ALWAYS AS (n * 2) STORED";
      session.server.execute(
          "CREATE TABLE t (id %s PRIMARY KEY, n int, twice %s)".formatted(identity, computed));
      CatalogTable table = session.describe("t");

      Move move = session.stage(table, "0|1", "70|2");
      Jdbc.execute(session.connection, session.statements.upsert(move));
      Jdbc.execute(
          session.connection, session.statements.advanceIdentity(table.name(), table.column("id")));
      session.server.execute("INSERT INTO t (n) VALUES (3)");

      assertThat(table.generated()).containsExactly("twice");
      assertThat(session.read(table)).containsExactly("0|1|2", "70|2|4", "71|3|6");
    }
  }

  @ParameterizedTest
  @EnumSource
  void loadsNullWhereTheColumnHasADefault(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      session.server.execute("CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 7)");

      session.load(session.describe("t"), "1|NULL");

      assertThat(session.server.lines("SELECT * FROM t")).containsExactly("1|NULL");
    }
  }

  @ParameterizedTest
  @EnumSource
  void refusesToLoadAKeyTwice(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      String lenient = engine == Engine.SQLITE ? " ON CONFLICT REPLACE" : "";
      session.server.execute("CREATE TABLE t (id int PRIMARY KEY" + lenient + ", n int)");
      CatalogTable table = session.describe("t");

      assertThatThrownBy(() -> session.load(table, "1|1", "1|2"))
          .isInstanceOfSatisfying(
              SQLException.class,
              e -> assertThat(session.database.classify(e)).isEqualTo(SqlFault.UNIQUE));
    }
  }

  @ParameterizedTest
  @EnumSource
  void takesNamesAsNamesOnly(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      String letters = Babelfish.serves(session.server) ? "name" : "имя";
      CatalogTable table =
          session.create(
              "o'dd \"t\".`x`; [--",
              List.of("select"),
              ID.named("select"),
              NAME.named(letters + " ?, 100%s {d}"));

      Jdbc.execute(session.connection, session.statements.upsert(session.stage(table, "1|'); --")));

      assertThat(session.read(table)).containsExactly("1|'); --");
    }
  }

  @ParameterizedTest
  @EnumSource
  void widensAColumnAndKeepsItsValues(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      Babelfish.skipBecause(session.server, "lacks ALTER COLUMN ... NULL");
      CatalogTable table =
          session.create("t", List.of("id"), ID, new Column("n", LogicalType.decimal(4, 2)));
      Column wide =
          session.create("w", List.of(), new Column("n", LogicalType.decimal(30, 4))).column("n");
      session.load(table, "1|12.30");

      session.dialect.alterations(session.connection).alterColumn(table, table.column("n"), wide);
      session.load(session.describe("t"), "2|12345678901234567890.1234");

      assertThat(session.read(session.describe("t")))
          .containsExactly("1|12.3000", "2|12345678901234567890.1234");
    }
  }
}
