package dev.rowferry.agent.dialect;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A test's own database, and a writer's connection to it through the dialect. */
final class Session implements AutoCloseable {
  final TestDatabase server;
  final Database database;
  final Connection connection;
  final Dialect dialect;
  final Statements statements;

  Session(Engine engine) throws SQLException {
    server = TestDatabase.create(engine);
    database = open(Access.WRITE);
    connection = database.connection();
    dialect = database.dialect();
    statements = dialect.statements();
  }

  Database open(Access access) {
    return Database.open(DatabaseSpec.ofUrl("test", server.url(), Path.of(".")), access);
  }

  /** Creates a table as a writer would, for rows from another engine. */
  CatalogTable create(String name, List<String> key, Column... columns) throws SQLException {
    TableName table = TableName.of(name);
    TableSchema schema =
        new TableSchema(table, "other", List.of(columns), key, List.of(), List.of());
    Jdbc.execute(
        connection, statements.createTable(table, declared(dialect, schema), key, List.of()));
    return describe(name);
  }

  static List<Column> declared(Dialect dialect, TableSchema table) {
    List<String> types = dialect.types().declare(table, Set.of());
    List<Column> columns = new ArrayList<>();
    for (String name : table.columnNames()) {
      String type = types.get(columns.size());
      columns.add(
          new Column(name, dialect.types().logical(type), !table.key().contains(name), type));
    }
    return columns;
  }

  CatalogTable describe(String name) throws SQLException {
    TableName table = TableName.of(name);
    return dialect.catalog(connection).describe(List.of(table)).get(table);
  }

  /** Rows written like {@code 1|Ann|NULL}. */
  static RowBatch rows(List<Column> columns, String... lines) {
    RowBatch rows = RowBatch.empty(columns.stream().map(Column::type).toList());
    for (String line : lines) {
      String[] cells = line.split("\\|", -1);
      for (int i = 0; i < cells.length; i++) {
        Values.add(rows.column(i), cells[i].equals("NULL") ? null : cells[i]);
      }
    }
    return rows;
  }

  void load(CatalogTable table, String... lines) throws SQLException {
    load(statements.table(table.name()), table.columns(), lines);
  }

  void load(String table, List<Column> columns, String... lines) throws SQLException {
    dialect.loader(connection, notice -> {}).prepare(table, columns, rows(columns, lines)).run();
  }

  /** Stages these rows for a table, whose identities and generated columns the move respects. */
  Move stage(CatalogTable table, String... lines) throws SQLException {
    List<Column> key = table.primaryKey().stream().map(table::column).toList();
    List<Column> columns =
        table.columns().stream().filter(c -> !table.generated().contains(c.name())).toList();
    List<Column> identities =
        columns.stream().filter(c -> table.identities().contains(c.name())).toList();
    String stage = statements.stage("rowferry_stage");
    Jdbc.execute(connection, statements.createStage(stage, columns, key));
    load(stage, columns, lines);
    Jdbc.execute(connection, statements.staged(stage, key));
    List<Column> updated = columns.stream().filter(c -> !key.contains(c)).toList();
    return new Move(
        statements.table(table.name()), stage, key, columns, updated, identities, Move.ALL_ROWS);
  }

  Sql select(CatalogTable table) {
    return statements.select(table.columns(), Sql.of(statements.table(table.name())));
  }

  List<String> read(CatalogTable table) throws SQLException {
    return read(connection, table.columns(), select(table));
  }

  /** The rows as the dialect's reader gets them, sorted. */
  List<String> read(Connection from, List<Column> columns, Sql query) throws SQLException {
    return lines(rows(from, columns, query));
  }

  static List<String> lines(RowBatch rows) {
    return IntStream.range(0, rows.size()).mapToObj(row -> line(rows, row)).sorted().toList();
  }

  RowBatch rows(CatalogTable table) throws SQLException {
    return rows(connection, table.columns(), select(table));
  }

  private RowBatch rows(Connection from, List<Column> columns, Sql query) throws SQLException {
    RowBatch all = rows(columns);
    BatchBuilder rows =
        new BatchBuilder(
            all.types(),
            batch -> IntStream.range(0, batch.size()).forEach(row -> all.addRow(batch, row)));
    dialect.reader().read(from, query, rows);
    rows.flush();
    return all;
  }

  private static String line(RowBatch batch, int row) {
    return IntStream.range(0, batch.width())
        .mapToObj(i -> ValueText.of(batch.column(i), row))
        .collect(joining("|"));
  }

  @Override
  public void close() {
    database.discard(connection);
    database.close();
    server.close();
  }
}
