package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.dialect.mysql.MysqlInserts;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every sample value through each way in which a dialect reads, finds and loads it. */
class ValueContractTest {
  private static SampleTable samples(Session session) {
    SampleTable table = new SampleTable("t", Samples.of(session.server.engine()));
    table.createIn(session.server);
    return table;
  }

  @ParameterizedTest
  @EnumSource
  void readsEveryValueOfATableAndOfAQuery(Engine engine) throws SQLException {
    try (JvmZone zone = new JvmZone(JvmZone.NEW_YORK);
        Session session = new Session(engine)) {
      SampleTable samples = samples(session);
      CatalogTable table = session.describe("t");
      samples.assertHeldBy(session, table.columns(), 0);

      Sql query = Sql.of("SELECT * FROM t");
      List<Column> columns = session.dialect.reader().describe(session.connection, query);
      assertThat(
              session.read(
                  session.connection, columns, session.statements.selectAll(columns, query)))
          .isEqualTo(session.read(table));
    }
  }

  @ParameterizedTest
  @EnumSource
  void findsARowByEachOfItsValues(Engine engine) throws SQLException {
    SoftAssertions softly = new SoftAssertions();
    try (JvmZone zone = new JvmZone(JvmZone.NEW_YORK);
        Session session = new Session(engine)) {
      samples(session);
      session.dialect.sessions().beginWrite(session.connection);
      CatalogTable table = session.describe("t");
      RowBatch rows = session.rows(table);
      List<Column> id = table.columns().subList(0, 1);
      for (int i = 1; i < rows.width(); i++) {
        Column column = table.columns().get(i);
        if (String.valueOf(column.nativeType()).matches("json|xml|geometry|ntext.*")) {
          continue;
        }
        ColumnVector values = rows.column(i);
        RowBatch present = rows.filter(row -> !values.isNull(row));
        Sql found =
            session
                .statements
                .keyIn(List.of(column), present.project(new int[] {i}), 0, present.size())
                .between("SELECT id FROM t WHERE ", "");
        softly
            .assertThat(session.read(session.connection, id, found))
            .as(column.nativeType())
            .hasSize(present.size());
      }
    }
    softly.assertAll();
  }

  // Alone, since a single column that a fast path cannot carry sends a table down a slower one.
  @ParameterizedTest
  @EnumSource
  void loadsEachTypeAlone(Engine engine) throws SQLException {
    try (JvmZone zone = new JvmZone(JvmZone.NEW_YORK);
        Session session = new Session(engine)) {
      assertLoadsEachType(session, session.dialect.loader(session.connection, notice -> {}));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void loadsEachTypeWhereLoadDataIsForbidden(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      assertLoadsEachType(session, MysqlInserts.on(session.connection));
    }
  }

  private static void assertLoadsEachType(Session session, BulkLoader loader) throws SQLException {
    samples(session);
    CatalogTable table = session.describe("t");
    RowBatch rows = session.rows(table);
    boolean babelfish = Babelfish.serves(session.server);
    SoftAssertions softly = new SoftAssertions();
    for (int i = 1; i < rows.width(); i++) {
      List<Column> columns = List.of(table.columns().get(0), table.columns().get(i));
      // Its bulk copy corrupts them.
      if (babelfish && columns.get(1).type().equals(LogicalType.UUID)) {
        continue;
      }
      RowBatch loaded = rows.project(new int[] {0, i});
      Jdbc.execute(session.connection, "DELETE FROM t");

      loader.prepare("t", columns, loaded).run();

      softly
          .assertThat(
              session.read(
                  session.connection, columns, session.statements.select(columns, Sql.of("t"))))
          .as(columns.get(1).nativeType())
          .isEqualTo(Session.lines(loaded));
    }
    softly.assertAll();
  }

  @Test
  void samplesAGapAndAnOverlap() {
    assertThat(offsetsInNewYork(Samples.SKIPPED_TIME)).isEmpty();
    assertThat(offsetsInNewYork(Samples.REPEATED_TIME)).hasSize(2);
  }

  private static List<ZoneOffset> offsetsInNewYork(String time) {
    return JvmZone.NEW_YORK.getRules().getValidOffsets(LocalDateTime.parse(time.replace(' ', 'T')));
  }
}
