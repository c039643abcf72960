package dev.rowferry.agent.read;

import dev.rowferry.agent.capture.RunParameters;
import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a table or a query of a database. */
public final class QueryRows implements RowSource {
  private final DatabaseSnapshot snapshot;
  private final Database database;
  private final Connection connection;
  private final TableSchema schema;
  private final TableQuery query;
  private final TableForm form;
  private final @Nullable RunParameters parameters;
  private boolean cutShort;

  QueryRows(
      DatabaseSnapshot snapshot,
      Connection connection,
      TableSchema schema,
      TableQuery query,
      TableForm form,
      @Nullable RunParameters parameters) {
    this.snapshot = snapshot;
    this.connection = connection;
    this.schema = schema;
    this.query = query;
    this.form = form;
    this.parameters = parameters;
    database = snapshot.database();
  }

  public DatabaseSnapshot snapshot() {
    return snapshot;
  }

  public TableForm form() {
    return form;
  }

  /** Null for a table that every run reads whole. */
  public @Nullable RunParameters parameters() {
    return parameters;
  }

  @Override
  public boolean usesRunParameters() {
    return parameters != null && parameters.areUsed();
  }

  /** Reads as a first run would. */
  @Override
  public void scan(Consumer<RowBatch> sink) {
    scan(this::fromStart, sink);
  }

  /** Reads with the run parameters that {@code bind} puts into the statement. */
  public void scan(UnaryOperator<Sql> bind, Consumer<RowBatch> sink) {
    read(List.of(bind.apply(query.all(schema.columns()))), sink);
  }

  /** Reads only these columns. */
  public void scan(List<Column> columns, Consumer<RowBatch> sink) {
    TableSchema narrow =
        new TableSchema(
            schema.name(), schema.engine(), columns, schema.key(), List.of(), List.of());
    read(narrow, List.of(query.select(columns, null)), sink);
  }

  /** Reads the rows in which the value's column is NULL, or at least that value. */
  public void scanFrom(Sql.Value floor, Consumer<RowBatch> sink) {
    String column = query.statements().quote(floor.column().name());
    Sql condition =
        increments().lowerBound(floor).between(column + " >= ", " OR " + column + " IS NULL");
    read(List.of(query.select(schema.columns(), condition)), sink);
  }

  @Override
  public boolean findsByKey() {
    return form.takesCondition() && findableParts().length > 0;
  }

  private int[] findableParts() {
    List<Column> key = schema.keyColumns();
    return IntStream.range(0, key.size())
        .filter(i -> increments().findsByValue(key.get(i)))
        .toArray();
  }

  @Override
  public void read(RowBatch keys, Consumer<RowBatch> sink) {
    int[] parts = findableParts();
    List<Column> columns = IntStream.of(parts).mapToObj(schema.keyColumns()::get).toList();
    KeyLookup lookup = new KeyLookup(schema, parts, keys);
    Statements statements = query.statements();
    int step = statements.keysAtOnce(parts.length);
    for (int first = 0; first < lookup.values().size(); first += step) {
      int from = first;
      int to = Math.min(lookup.values().size(), from + step);
      Sql condition = statements.keyIn(columns, lookup.values().batch(from, to), 0, to - from);
      read(
          List.of(fromStart(query.select(schema.columns(), condition))),
          rows -> sink.accept(lookup.fresh(rows, from, to)));
    }
  }

  // A read that is cut short ruins the connection, so the server is asked for no more.
  @Override
  public void sample(int rows, Consumer<RowBatch> sink) {
    if (form.isCall()) {
      RowSource.super.sample(rows, sink);
    } else {
      read(List.of(fromStart(query.first(schema.columns(), rows))), sink);
    }
  }

  private Sql fromStart(Sql statement) {
    return parameters == null ? statement : parameters.bindToStart(statement, schema.columns());
  }

  private Increments increments() {
    return database.dialect().increments();
  }

  private void read(List<Sql> queries, Consumer<RowBatch> sink) {
    read(schema, queries, sink);
  }

  void read(TableSchema schema, List<Sql> queries, Consumer<RowBatch> sink) {
    BatchBuilder rows = new BatchBuilder(schema.types(), sink);
    BulkReader reader = database.dialect().reader();
    cutShort = true;
    try {
      for (Sql sql : queries) {
        reader.read(connection, sql, rows);
      }
    } catch (SQLException e) {
      throw database.failure("read " + schema.name(), e);
    } catch (BadValue e) {
      throw unreadable(schema, rows.pending(), e);
    }
    cutShort = false;
    rows.flush();
  }

  // The row is filled from its first column on, so the one at fault is the first that is shorter.
  private static Failure unreadable(TableSchema schema, RowBatch pending, BadValue cause) {
    int row = pending.column(pending.width() - 1).size();
    int column = pending.firstUnfilled();
    String key = schema.describeKey(pending, row);
    return new Failure(
        "A value of %s.%s %s"
            .formatted(schema.name(), schema.columns().get(column).name(), cause.reason()),
        "Mend the row at the source, or cast the column to text in a `query`",
        key.isEmpty() ? null : key,
        cause);
  }

  /** Whether the connection may be in the middle of a result. */
  boolean wasCutShort() {
    return cutShort;
  }
}
