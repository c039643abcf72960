package dev.rowferry.agent.capture;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.read.DatabaseSnapshot;
import dev.rowferry.agent.read.QueryRows;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One run's dealings with the logs that its source keeps, before and after its tables are read. */
public final class SourceLogs implements AutoCloseable {
  private final Map<TableName, Watch> watches = new HashMap<>();
  private final Map<ChangedKeys, List<Watch>> logs = new LinkedHashMap<>();
  private final Map<ChangedKeys, Capture> captures = new HashMap<>();
  private final Progress progress;
  private @Nullable DatabaseSnapshot snapshot;
  private @Nullable Connection connection;
  private boolean needsRowVersion;
  private OptionalLong lowestActiveRowVersion = OptionalLong.empty();

  public SourceLogs(Progress progress) {
    this.progress = progress;
  }

  static boolean follows(SourceTable options) {
    return options.capture() != Capture.DIFF && options.capture() != Capture.SNAPSHOT;
  }

  /** Why a log's keys do not tell all that changes in a table, or null if they do. */
  static @Nullable String obstacle(TablePlan plan, QueryRows rows) {
    String obstacle = Increment.obstacle(plan, rows);
    if (obstacle != null) {
      return obstacle;
    }
    CatalogTable table = requireNonNull(rows.form().table());
    boolean ownKey =
        plan.source().keyColumns().stream()
            .allMatch(
                column ->
                    table.columnNames().contains(column.name())
                        && table.column(column.name()).type().equals(column.type()));
    return ownKey && !rows.usesRunParameters() && rows.form().isSteady()
        ? null
        : "its SQL may give other rows while the table stays the same";
  }

  /** Finds the logs that the tables follow. Without a store, no place is taken to be saved. */
  public void find(
      SourceSnapshot source, List<TablePlan> plans, @Nullable StateStore store, String job) {
    Map<Capture, ChangedKeys> found = new EnumMap<>(Capture.class);
    KeySet.Budget budget = new KeySet.Budget();
    for (TablePlan plan : plans) {
      if (!(source.rows(plan.name()) instanceof QueryRows rows) || rows.parameters() == null) {
        continue;
      }
      snapshot = rows.snapshot();
      Column watermark = requireNonNull(rows.parameters()).watermark(plan.source().columns());
      needsRowVersion |= watermark != null && Bounds.isRowVersion(watermark.type());
      if (follows(plan.options())) {
        ChangedKeys log = found.computeIfAbsent(plan.options().capture(), c -> open(c, job));
        if (obstacle(plan, rows) == null) {
          String place = store == null ? null : Increment.savedPlace(plan, rows, store);
          Watch watch =
              new Watch(requireNonNull(rows.form().table()), plan.source().key(), place, budget);
          watches.put(plan.name(), watch);
          logs.computeIfAbsent(log, none -> new ArrayList<>()).add(watch);
        }
      }
    }
  }

  private Database database() {
    return requireNonNull(snapshot).database();
  }

  private ChangedKeys open(Capture capture, String job) {
    connection = connection == null ? database().connection() : connection;
    Dialect dialect = database().dialect();
    ChangedKeys log =
        dialect
            .increments()
            .changedKeys(
                capture, new ChangedKeys.Source(dialect, connection, job, progress::notice))
            .orElseThrow(
                () ->
                    new InvalidInput(
                        "`capture: %s` is not for %s, which is %s"
                            .formatted(Names.of(capture), database().spec(), dialect.engine()),
                        "Use the capture that docs/incremental.md lists for it, or a `watermark`"));
    captures.put(log, capture);
    return log;
  }

  /** What a DBA must run for all of them. */
  public List<String> script() {
    List<String> script = new ArrayList<>();
    forEach("look at the settings", (log, tables) -> script.addAll(log.script(tables)));
    return script;
  }

  /** Throws if the source lacks anything that they need. */
  public void check() {
    forEach(
        "look at the settings",
        (log, tables) -> {
          List<String> missing = log.missing(tables);
          if (!missing.isEmpty()) {
            database().reconnect();
            throw new Failure(
                "Cannot use `capture: %s` on %s: %s"
                    .formatted(
                        Names.of(requireNonNull(captures.get(log))),
                        database().spec(),
                        String.join("; ", missing)),
                "Have a DBA run what `rowferry ddl --source` prints for this job");
          }
        });
  }

  /** Takes the snapshot again, after what must come before it, and collects the keys up to it. */
  public void collect() {
    if (logs.isEmpty() && !needsRowVersion) {
      return;
    }
    Connection reading =
        requireNonNull(snapshot)
            .restart(
                idle -> {
                  if (needsRowVersion) {
                    lowestActiveRowVersion =
                        database().dialect().increments().lowestActiveRowVersion(idle);
                  }
                  for (ChangedKeys log : logs.keySet()) {
                    log.begin();
                  }
                });
    forEach("read the log of changes", (log, tables) -> log.collect(reading, tables));
  }

  /** For a run that must leave nothing at the source, and so compares everything. */
  public void leaveUnread() {
    watches.clear();
    logs.clear();
  }

  @Nullable Watch watch(TablePlan plan) {
    return watches.get(plan.name());
  }

  /** The highest value of a watermark below which no transaction was open, if that is known. */
  @Nullable ColumnVector limit(Column watermark) {
    if (lowestActiveRowVersion.isEmpty() || !Bounds.isRowVersion(watermark.type())) {
      return null;
    }
    long version = lowestActiveRowVersion.getAsLong() - 1;
    return Bounds.parse(watermark.type(), "\\x" + HexFormat.of().toHexDigits(version));
  }

  /** Once the state is promoted. The run is done by then, and a failure here loses nothing. */
  public void acknowledge() {
    try {
      forEach("release the log of changes", (log, tables) -> log.acknowledge());
    } catch (Failure e) {
      progress.notice(e.problem() + ", so the next run will compare everything");
    }
  }

  private interface Step {
    void run(ChangedKeys log, List<Watch> tables) throws SQLException;
  }

  private void forEach(String action, Step step) {
    try {
      for (Map.Entry<ChangedKeys, List<Watch>> log : logs.entrySet()) {
        step.run(log.getKey(), log.getValue());
      }
    } catch (SQLException e) {
      // It may be in the middle of a result.
      database().discard(requireNonNull(connection));
      connection = null;
      throw database().failure(action, e);
    }
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      database().discard(requireNonNull(connection));
    }
  }
}
