package dev.rowferry.agent.read;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.QueryForm;
import dev.rowferry.agent.capture.RunParameters;
import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Increments;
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
import java.time.OffsetDateTime;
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

  /** Work on the snapshot's own connection, while that commits by itself. */
  public interface Preparation {
    void run(Connection idle) throws SQLException;
  }

  private final Database database;
  private final Connection connection;
  private final Sessions.Isolation isolation;
  private final Map<TableSchema, SourceTable> tables = new LinkedHashMap<>();
  private final Map<TableName, QueryRows> rows = new HashMap<>();
  private List<TableName> whole = List.of();
  private @Nullable OffsetDateTime startedAt;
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
    whole =
        selections.stream()
            .filter(s -> s.options().query() == null)
            .map(s -> requireNonNull(s.table()))
            .toList();
    Increments increments = database.dialect().increments();
    if (selections.stream().anyMatch(s -> RunParameters.areNeeded(s.options(), increments))) {
      restart(idle -> startedAt = increments.now(idle));
    } else {
      hold();
    }
    Map<TableName, CatalogTable> described = catalog.describe(names);
    Map<TableName, List<Reference>> references =
        catalog.foreignKeys(names).stream()
            .collect(
                Collectors.groupingBy(
                    ForeignKey::child,
                    Collectors.mapping(ForeignKey::reference, Collectors.toList())));
    TableForm.Finder forms = new TableForm.Finder(catalog, described, increments);
    for (Selection selection : selections) {
      CatalogTable table = described.get(selection.table());
      Statements statements = database.dialect().statements();
      TableQuery query = TableQuery.of(selection, statements);
      RunParameters parameters = parameters(selection.options(), table);
      List<Column> columns = columns(selection, table, query, parameters);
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
      rows.put(
          schema.name(),
          new QueryRows(
              this, connection, schema, query, forms.of(selection, schema.key()), parameters));
    }
  }

  private @Nullable RunParameters parameters(SourceTable options, @Nullable CatalogTable table)
      throws SQLException {
    Increments engine = database.dialect().increments();
    if (!RunParameters.areNeeded(options, engine)) {
      return null;
    }
    return new RunParameters(
        options,
        QueryForm.isCall(options, engine)
            ? engine.forCall(connection, requireNonNull(options.query()))
            : engine,
        startedAt(),
        table == null ? List.of() : table.columns());
  }

  private List<Column> columns(
      Selection selection,
      @Nullable CatalogTable table,
      TableQuery query,
      @Nullable RunParameters parameters) {
    if (query.query() != null) {
      try {
        BulkReader reader = database.dialect().reader();
        return parameters == null
            ? reader.describe(connection, query.query())
            : parameters.describe(reader, connection, query.query());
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

  /** Before any row is read, takes the snapshot anew after some work. Returns its connection. */
  public Connection restart(Preparation preparation) {
    try {
      connection.rollback();
      connection.setAutoCommit(true);
      preparation.run(connection);
      database.dialect().sessions().beginRead(connection);
    } catch (SQLException e) {
      throw database.failure("begin to read", e);
    }
    hold();
    return connection;
  }

  public Database database() {
    return database;
  }

  /** Just before the snapshot, on the source's clock. Only for tables with run parameters. */
  public OffsetDateTime startedAt() {
    return requireNonNull(startedAt);
  }

  private void hold() {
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
    } else {
      database.endRead(connection);
    }
  }
}
