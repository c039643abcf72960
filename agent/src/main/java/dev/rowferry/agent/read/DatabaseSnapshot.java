package dev.rowferry.agent.read;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.plan.Selection;
import dev.rowferry.agent.plan.SourcePlanner;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Reference;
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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One read-only transaction on a database, in which all of a job's tables are read. */
public final class DatabaseSnapshot implements SourceSnapshot {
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
    Connection connection = database.connection();
    boolean open = false;
    try {
      DatabaseSnapshot snapshot = new DatabaseSnapshot(database, connection);
      snapshot.describe(source);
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

  private void describe(Source source) throws SQLException {
    Catalog catalog = database.dialect().catalog(connection);
    List<Selection> selections =
        Selection.of(source, entries(catalog, source), catalog.ownSchema());
    List<TableName> names =
        selections.stream().map(Selection::table).filter(Objects::nonNull).toList();
    Map<TableName, CatalogTable> described = catalog.describe(names);
    Map<TableName, List<Reference>> references =
        catalog.foreignKeys(names).stream()
            .collect(
                Collectors.groupingBy(
                    ForeignKey::child,
                    Collectors.mapping(ForeignKey::reference, Collectors.toList())));
    for (Selection selection : selections) {
      CatalogTable table = described.get(selection.table());
      TableQuery query = TableQuery.of(selection, database.dialect().statements());
      TableSchema schema =
          SourcePlanner.describe(
              selection,
              database.dialect().engine(),
              columns(selection, table, query),
              table,
              references.getOrDefault(selection.table(), List.of()));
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

  /** The tables that "every table" takes in, and those of any other schema that the job names. */
  private static List<Catalog.Entry> entries(Catalog catalog, Source source) throws SQLException {
    List<Catalog.Entry> entries = new ArrayList<>(catalog.list(null));
    Set<String> schemas = new LinkedHashSet<>(catalog.otherSchemas());
    for (String schema : schemas) {
      entries.addAll(catalog.list(schema));
    }
    for (SourceTable table : source.tables()) {
      String schema = NameMatch.parse(table.name()).schema();
      if (schema != null && !schema.equals(catalog.ownSchema()) && !schemas.contains(schema)) {
        catalog.list(schema).stream()
            .filter(entry -> NameMatch.matches(table.name(), entry.name()))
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
