package dev.rowferry.agent.capture;

import static java.util.stream.Collectors.toSet;

import dev.rowferry.agent.capture.QueryTemplate.Parameter;
import dev.rowferry.agent.capture.QueryTemplate.Use;
import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.shape.ColumnNames;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the run parameters in the statements that read one table. */
public final class RunParameters {
  private final SourceTable options;
  private final Increments engine;
  private final OffsetDateTime now;
  private final List<Column> tableColumns;
  private final Set<Parameter> used;
  private final boolean inCall;

  /**
   * @param now on the source's clock
   * @param tableColumns of the source's table of the same name, if there is one
   */
  public RunParameters(
      SourceTable options, Increments engine, OffsetDateTime now, List<Column> tableColumns) {
    this.options = options;
    this.engine = engine;
    this.now = now;
    this.tableColumns = tableColumns;
    used = usedBy(options, engine);
    inCall = QueryForm.isCall(options, engine);
    if (used.contains(Parameter.HIGH_WATERMARK) && options.watermark() == null) {
      throw new InvalidInput(
          "The SQL of " + options.name() + " uses @highwatermark, but the table has no `watermark`",
          "Name the column whose highest value it stands for, with `watermark`");
    }
    if (inCall && options.where() != null) {
      throw new InvalidInput(
          "The query of " + options.name() + " calls a procedure, so `where` cannot be added to it",
          "Leave rows out with `filter`");
    }
    boolean narrowed =
        !inCall && options.watermark() != null && (!options.deletes() || options.changes() != null);
    if (options.startAt() != null && used.isEmpty() && !narrowed) {
      throw new InvalidInput(
          "The `start_at` of " + options.name() + " has no run parameter to start",
          "Use @highwatermark or $LastRunTime in its SQL, or leave rows out with `where`");
    }
  }

  private static Set<Parameter> usedBy(SourceTable options, Increments engine) {
    return Stream.of(options.query(), options.where())
        .filter(Objects::nonNull)
        .flatMap(sql -> QueryTemplate.parse(sql, engine.syntax()).uses().stream())
        .map(Use::parameter)
        .collect(toSet());
  }

  /** Whether the table is read in some way that needs these, and the source's clock. */
  public static boolean areNeeded(SourceTable options, Increments engine) {
    return options.watermark() != null
        || options.startAt() != null
        || QueryForm.isCall(options, engine)
        || SourceLogs.follows(options)
        || !usedBy(options, engine).isEmpty();
  }

  public boolean areUsed() {
    return !used.isEmpty();
  }

  /**
   * Finds a query's columns. The watermark's type may be known only from them, so it is NULL at
   * first; and as a procedure has to be run for this, times are such that it finds little.
   */
  public List<Column> describe(BulkReader reader, Connection connection, Sql query)
      throws SQLException {
    ReadFrom from = from(RunHistory.first(new RunHistory.Run(now, null)));
    boolean known =
        !inCall
            && tableColumns.stream().anyMatch(c -> c.name().equalsIgnoreCase(options.watermark()));
    if (known) {
      return reader.describe(connection, bind(query, from, List.of()));
    }
    List<Column> columns =
        reader.describe(
            connection,
            replace(
                query,
                use ->
                    use.parameter() == Parameter.HIGH_WATERMARK
                        ? Sql.of("NULL")
                        : sql(from.value(use, null, tableColumns))));
    if (inCall) {
      return columns.stream().map(engine::fromCall).toList();
    }
    return used.contains(Parameter.HIGH_WATERMARK)
        ? reader.describe(connection, bind(query, from, columns))
        : columns;
  }

  /** Null is the history of a read from the very start. */
  ReadFrom from(@Nullable RunHistory history) {
    return new ReadFrom(options, engine, history, now);
  }

  /** The statement as a first run would have it. */
  public Sql bindToStart(Sql statement, List<Column> columns) {
    return bind(statement, from(null), columns);
  }

  Sql bind(Sql statement, ReadFrom from, List<Column> columns) {
    List<Column> known = Stream.concat(columns.stream(), tableColumns.stream()).toList();
    return replace(
        statement,
        use -> sql(from.value(use, watermark(columns.isEmpty() ? known : columns), known)));
  }

  /** The one of these columns that is the watermark, or null if the table has none. */
  @Nullable Column watermark(List<Column> columns) {
    String typed = options.watermark();
    if (typed == null) {
      return null;
    }
    List<String> names = columns.stream().map(Column::name).toList();
    Column column =
        columns.get(ColumnNames.require(typed, names, "watermark", TableName.of(options.name())));
    if (!Bounds.isOrdered(column.type())) {
      throw new InvalidInput(
          "The `watermark` of %s is %s, of the type %s"
              .formatted(options.name(), typed, column.type()),
          "Choose a timestamp, a date, a number or a rowversion");
    }
    return column;
  }

  private Sql sql(Sql.Value value) {
    return inCall ? engine.argument(value) : engine.lowerBound(value);
  }

  private Sql replace(Sql statement, Function<Use, Sql> values) {
    if (used.isEmpty()) {
      return statement;
    }
    Sql.Builder bound = Sql.builder();
    for (int i = 0; i < statement.fragments().size(); i++) {
      bound.add(QueryTemplate.parse(statement.fragments().get(i), engine.syntax()).bind(values));
      if (i < statement.values().size()) {
        bound.add(statement.values().get(i));
      }
    }
    return bound.build();
  }
}
