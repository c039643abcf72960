package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.testing.Engine;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CatalogContractTest {
  @ParameterizedTest
  @EnumSource
  void describesKeysIndexesAndReferences(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      session.server.execute(
          "CREATE TABLE parent (a int NOT NULL, b int NOT NULL, code varchar(9) NOT NULL UNIQUE,"
              + " note varchar(9) DEFAULT 'x', PRIMARY KEY (b, a))",
          "CREATE TABLE child (id int PRIMARY KEY, pa int, pb int,"
              + " CONSTRAINT up FOREIGN KEY (pb, pa) REFERENCES parent (b, a) ON DELETE CASCADE)",
          "CREATE INDEX by_note ON parent (note, a)",
          "CREATE VIEW codes AS SELECT code FROM parent");
      Catalog catalog = session.dialect.catalog(session.connection);

      assertThat(catalog.list(null))
          .containsExactlyInAnyOrder(
              new Catalog.Entry(TableName.of("child"), false),
              new Catalog.Entry(TableName.of("codes"), true),
              new Catalog.Entry(TableName.of("parent"), false));
      CatalogTable parent = session.describe("parent");
      assertThat(parent.columnNames()).containsExactly("a", "b", "code", "note");
      assertThat(parent.columns())
          .extracting(Column::nullable)
          .containsExactly(false, false, false, true);
      assertThat(parent.primaryKey()).containsExactly("b", "a");
      assertThat(parent.defaulted()).containsExactly("note");
      assertThat(parent.indexes())
          .containsExactlyInAnyOrder(
              new Index(List.of("code"), true), new Index(List.of("note", "a"), false));
      assertThat(session.describe("codes").columnNames()).containsExactly("code");
      for (String end : List.of("parent", "child")) {
        assertThat(catalog.foreignKeys(List.of(TableName.of(end))))
            .extracting(ForeignKey::reference)
            .containsExactly(new Reference(List.of("pb", "pa"), parent.name(), List.of("b", "a")));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void leavesOutWhatIsNotThere(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      Catalog catalog = session.dialect.catalog(session.connection);

      assertThat(catalog.list(null)).isEmpty();
      assertThat(catalog.list("nowhere")).isEmpty();
      assertThat(catalog.otherSchemas()).isEmpty();
      assertThat(catalog.hasSchema("nowhere")).isFalse();
      assertThat(catalog.hasSchema(catalog.ownSchema())).isTrue();
      assertThat(catalog.describe(List.of(TableName.of("x' OR ''='")))).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void typesTheColumnsOfAQuery(Engine engine) throws SQLException {
    try (Session session = new Session(engine)) {
      session.server.execute(
          "CREATE TABLE sale (day date, total decimal(9,2), name varchar(9))",
          "INSERT INTO sale VALUES ('2024-02-29', 1.25, 'a')");
      Sql query =
          Sql.of(
              "SELECT day, total, upper(name) AS shout, count(*) AS n FROM sale"
                  + " GROUP BY day, total, name");

      List<Column> columns = session.dialect.reader().describe(session.connection, query);

      assertThat(columns).extracting(Column::name).containsExactly("day", "total", "shout", "n");
      assertThat(columns)
          .extracting(column -> column.type().kind().name())
          .containsExactly("DATE", "DECIMAL", "TEXT", "INTEGER");
      assertThat(session.read(session.connection, columns, query))
          .containsExactly("2024-02-29|1.25|A|1");
    }
  }

  @ParameterizedTest
  @EnumSource
  void neverDeclaresAStrangersTextAsAType(Engine engine) throws SQLException {
    Dialect dialect = Dialects.named(engine.name());
    for (String type :
        List.of(
            "int); DROP TABLE t; --",
            "int DEFAULT 1",
            "int UNIQUE ON CONFLICT IGNORE",
            "int /* */ REFERENCES t",
            "int COLLATE x, y int")) {
      Column column = new Column("c", dialect.types().logical("int"), true, type);
      TableSchema table =
          new TableSchema(
              TableName.of("t"),
              dialect.engine(),
              List.of(column),
              List.of(),
              List.of(),
              List.of());

      assertThat(dialect.types().declare(table, Set.of()).get(0)).matches("\\w+");
    }
  }
}
