package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReadContractTest {
  private static final Column ID = new Column("id", LogicalType.INT32);

  @ParameterizedTest
  @EnumSource
  void findsRowsByKeysOfEveryKind(Engine engine) throws SQLException {
    Map<LogicalType, List<String>> keys =
        Map.of(
            LogicalType.INT64,
            List.of("9007199254740993", "9007199254740992"),
            LogicalType.decimal(20, 0),
            List.of("18446744073709551615", "18446744073709551614"),
            LogicalType.decimal(9, 2),
            List.of("0.10", "0.11"),
            LogicalType.text(9),
            List.of("é😀'", "É😀'"),
            LogicalType.binary(4),
            List.of("\\x00ff", "\\x00fe"),
            LogicalType.UUID,
            List.of("00112233-4455-6677-8899-aabbccddeeff", "10112233-4455-6677-8899-aabbccddeeff"),
            LogicalType.DATE,
            List.of("1582-10-14", "1582-10-24"),
            LogicalType.temporal(Kind.TIMESTAMP, 3),
            List.of("2024-03-10 02:30:00.003", "2024-03-10 03:30:00.003"));
    try (Session session = new Session(engine)) {
      session.dialect.sessions().beginWrite(session.connection);
      int tables = 0;
      for (Map.Entry<LogicalType, List<String>> key : keys.entrySet()) {
        // Its bulk copy corrupts them.
        if (key.getKey().equals(LogicalType.UUID) && Babelfish.serves(session.server)) {
          continue;
        }
        CatalogTable table =
            session.create("t" + tables++, List.of("k", "id"), new Column("k", key.getKey()), ID);
        String wanted = key.getValue().get(0) + "|1";
        session.load(table, wanted, key.getValue().get(1) + "|1");
        RowBatch row = Session.rows(table.columns(), wanted);

        for (int width = 1; width <= 2; width++) {
          Sql condition = session.statements.keyIn(table.columns().subList(0, width), row, 0, 1);
          Sql query =
              Sql.builder().add(session.select(table)).add(" WHERE ").add(condition).build();
          assertThat(session.read(session.connection, table.columns(), query))
              .as("%s", key.getKey())
              .containsExactly(wanted);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void takesAsManyKeysAsItSays(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      CatalogTable table = session.create("t", List.of("id", "n"), ID, ID.named("n"));
      session.dialect.sessions().beginWrite(session.connection);
      int count = session.statements.maxValues() / 2;
      session.load(table, "0|0", "0|1");
      String[] keys = IntStream.range(0, count).mapToObj(i -> i + "|" + i).toArray(String[]::new);

      Sql condition =
          session.statements.keyIn(table.columns(), Session.rows(table.columns(), keys), 0, count);

      Sql query = Sql.builder().add(session.select(table)).add(" WHERE ").add(condition).build();
      assertThat(session.read(session.connection, table.columns(), query)).containsExactly("0|0");
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsOneMomentOfEveryTable(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      if (engine == Engine.SQLITE) {
        session.server.execute("PRAGMA journal_mode = WAL");
      }
      CatalogTable first = session.create("a", List.of("id"), ID);
      CatalogTable second = session.create("b", List.of("id"), ID);
      try (Database source = session.open(Access.READ);
          Connection reader = source.connection()) {
        Sessions.Isolation isolation = source.dialect().sessions().beginRead(reader);
        session.read(reader, first.columns(), session.select(first));

        session.load(second, "1");

        assertThat(session.read(reader, second.columns(), session.select(second)))
            .hasSize(isolation == Sessions.Isolation.SNAPSHOT ? 0 : 1);
      }
    }
  }

  // SQL Server has no read-only transactions.
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SQLSERVER")
  void cannotWriteWhileReading(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      session.create("t", List.of("id"), ID);
      try (Database source = session.open(Access.READ);
          Connection reader = source.connection()) {
        source.dialect().sessions().beginRead(reader);

        assertThatThrownBy(() -> Jdbc.execute(reader, "INSERT INTO t VALUES (1)"))
            .isInstanceOf(SQLException.class);
      }
      assertThat(session.server.lines("SELECT * FROM t")).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void limitsRows(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      session.load(session.create("t", List.of("id"), ID), "1", "2", "3");

      String first = session.statements.limit("SELECT id FROM t ORDER BY id", 2);

      assertThat(Jdbc.strings(session.connection, first)).containsExactly("1", "2");
    }
  }
}
