package dev.rowferry.agent.read;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.plan.Join;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.plan.Selection;
import dev.rowferry.agent.plan.SourcePlanner;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One read-only transaction on a database, in which all of a job's tables are read. */
public final class DatabaseSnapshot implements SourceSnapshot {
  /** Which tables to read, given what the source has. */
  public interface Choice {
    List<Selection> of(Catalog catalog) throws SQLException;
  }

  private final Database database;
  private final Connection connection;
  private final Sessions.Isolation isolation;
  private final Map<TableSchema, SourceTable> tables = new LinkedHashMap<>();
  private final Map<TableName, QueryRows> rows = new HashMap<>();
  private boolean closed;

  private DatabaseSnapshot(Database database, Connection connection) throws SQLException {
    this.database = database;
    this.connection = connection;
    isolation = database.dialect().sessions().beginRead(connection);
  }

  public static DatabaseSnapshot open(Database database, Source source) {
    List<String> names = source.tables().stream().map(SourceTable::name).toList();
    return open(
        database, catalog -> Selection.of(source, entries(catalog, names), catalog.ownSchema()));
  }

  public static DatabaseSnapshot open(Database database, Choice choice) {
    Connection connection = database.connection();
    boolean open = false;
    try {
      DatabaseSnapshot snapshot = new DatabaseSnapshot(database, connection);
      snapshot.describe(choice);
      open = true;
      return snapshot;
    } catch (SQLException e) {
      throw database.failure("read the catalog", e);
    } finally {
      if (!open) {
        database.discard(connection);
      }
    }
  }

  private void describe(Choice choice) throws SQLException {
    Catalog catalog = database.dialect().catalog(connection);
    List<Selection> selections = choice.of(catalog);
    List<TableName> names =
        selections.stream().map(Selection::table).filter(Objects::nonNull).toList();
    hold(selections);
    Map<TableName, CatalogTable> described = catalog.describe(names);
    Map<TableName, List<Reference>> references =
        catalog.foreignKeys(names).stream()
            .collect(
                Collectors.groupingBy(
                    ForeignKey::child,
                    Collectors.mapping(ForeignKey::reference, Collectors.toList())));
    for (Selection selection : selections) {
      CatalogTable table = described.get(selection.table());
      Statements statements = database.dialect().statements();
      TableQuery query = TableQuery.of(selection, statements);
      List<Column> columns = columns(selection, table, query);
      List<Reference> referring = references.getOrDefault(selection.table(), List.of());
      if (table != null && !selection.options().join().isEmpty()) {
        Join join = Join.of(table, selection.options().join(), catalog, statements);
        table = join.table();
        columns = table.columns();
        query = query.over(join);
        referring = Stream.concat(referring.stream(), join.origins().stream()).toList();
      }
      TableSchema schema =
          SourcePlanner.describe(selection, database.dialect().engine(), columns, table, referring);
      tables.put(schema, selection.options());
      rows.put(schema.name(), new QueryRows(database, connection, schema, query));
    }
  }

  private List<Column> columns(
      Selection selection, @Nullable CatalogTable table, TableQuery query) {
    if (query.query() != null) {
      try {
        return database.dialect().reader().describe(connection, query.query());
      } catch (SQLException e) {
        throw database.failure("run the query of " + selection.name(), e);
      }
    }
    if (table == null) {
      throw new Failure(
          "Cannot read the table " + selection.name() + " on " + database.spec(),
          "Grant SELECT on it to the connection's user, or `exclude` it");
    }
    return table.columns();
  }

  private void hold(List<Selection> selections) {
    List<TableName> whole =
        selections.stream()
            .filter(s -> s.options().query() == null)
            .map(s -> requireNonNull(s.table()))
            .toList();
    try {
      Jdbc.execute(connection, database.dialect().statements().hold(whole));
    } catch (SQLException e) {
      throw database.failure("read the tables", e);
    }
  }

  /** The tables that "every table" takes in, and those of any other schema that the job names. */
  public static List<Catalog.Entry> entries(Catalog catalog, List<String> names)
      throws SQLException {
    List<Catalog.Entry> entries = new ArrayList<>(catalog.list(null));
    Set<String> schemas = new LinkedHashSet<>(catalog.otherSchemas());
    for (String schema : schemas) {
      entries.addAll(catalog.list(schema));
    }
    for (String name : names) {
      String schema = NameMatch.parse(name).schema();
      if (schema != null && !schema.equals(catalog.ownSchema()) && !schemas.contains(schema)) {
        catalog.list(schema).stream()
            .filter(entry -> NameMatch.matches(name, entry.name()))
            .filter(entry -> !entries.contains(entry))
            .forEach(entries::add);
      }
    }
    return entries;
  }

  @Override
  public Map<TableSchema, SourceTable> tables() {
    return tables;
  }

  @Override
  public RowSource rows(TableName table) {
    return requireNonNull(rows.get(table));
  }

  /** Runs a statement on one of the tables; {@code result} has its name and what is selected. */
  public void select(TableSchema result, Sql statement, Consumer<RowBatch> sink) {
    requireNonNull(rows.get(result.name())).read(result, List.of(statement), sink);
  }

  @Override
  public Sessions.Isolation isolation() {
    return isolation;
  }

  @Override
  public String address() {
    return database.address();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (rows.values().stream().anyMatch(QueryRows::wasCutShort)) {
      database.discard(connection);
      return;
    }
    try {
      connection.rollback();
      connection.close();
    } catch (SQLException e) {
      // Every read was complete, so nothing depends on how the transaction ends.
      database.discard(connection);
    }
  }
}
