package dev.rowferry.agent.capture;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.read.QueryRows;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.agent.work.Pipe;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How much of one table a run must read, and what it notes so that the next can read little. */
final class Increment {
  private static final String DEFINITION = "definition";
  private static final String COMPARED = "compared";
  private static final String PLACE = "place";
  static final String RUNS = "runs";

  private final TablePlan plan;
  private final SourceTable options;
  private final QueryRows rows;
  private final RunParameters parameters;
  private final TableState state;
  private final SourceLogs logs;
  private final Progress progress;
  private final @Nullable Watermark watermark;
  private final ReadFrom from;
  private final boolean isNew;
  private final boolean scans;
  private boolean readsAll;

  Increment(TablePlan plan, QueryRows rows, TableState state, SourceLogs logs, Progress progress) {
    this.plan = plan;
    this.rows = rows;
    this.state = state;
    this.logs = logs;
    this.progress = progress;
    options = plan.options();
    parameters = requireNonNull(rows.parameters());
    Column column = parameters.watermark(plan.source().columns());
    watermark = column == null ? null : new Watermark(column);
    scans = column != null && !plan.partial() && obstacle(plan, rows) == null;
    Map<String, String> notes = state.notes();
    isNew = !definition(plan, rows).equals(notes.get(DEFINITION)) || !notes.containsKey(RUNS);
    readsAll = isNew || isDue(Instant.parse(requireNonNull(notes.get(COMPARED))));
    from = parameters.from(readsAll ? null : history());
    if (watermark != null && !readsAll && history().last().highest() != null) {
      watermark.see(
          Bounds.parse(watermark.column().type(), requireNonNull(history().last().highest())));
    }
  }

  /** Changes when rows that were not read again could no longer be trusted. */
  private static String definition(TablePlan plan, QueryRows rows) {
    SourceTable options = plan.options();
    return Fingerprint.of(
        Stream.of(
                rows.snapshot().address(),
                options.query(),
                options.where(),
                options.join(),
                options.document(),
                options.capture(),
                options.watermark(),
                options.startAt(),
                options.deletes(),
                plan.source().columns(),
                plan.shape().fingerprint())
            .map(String::valueOf)
            .toList());
  }

  /** The place in the source's log, if it was saved for this very way of reading the table. */
  static @Nullable String savedPlace(TablePlan plan, QueryRows rows, StateStore store) {
    return store
        .published(plan.name())
        .map(TableState::notes)
        .filter(notes -> definition(plan, rows).equals(notes.get(DEFINITION)))
        .map(notes -> notes.get(PLACE))
        .orElse(null);
  }

  /** Why the table's rows cannot be read by their keys, or null if they can. */
  static @Nullable String obstacle(TablePlan plan, QueryRows rows) {
    if (plan.schema().key().isEmpty()) {
      return "it has no key";
    }
    if (!plan.readsByKey() || rows.form().table() == null) {
      return "its rows are not each made from one row of one table, under the same key";
    }
    return rows.findsByKey() ? null : "the source cannot look up a key of its type exactly";
  }

  // A clock that was set back must not put the next comparison off.
  private boolean isDue(Instant compared) {
    return Duration.between(compared, rows.snapshot().startedAt())
            .abs()
            .compareTo(options.fullEvery())
        >= 0;
  }

  private RunHistory history() {
    return RunHistory.parse(requireNonNull(state.notes().get(RUNS)));
  }

  /** Reads all that the run must compare, when it is not given keys. */
  void scan(Consumer<RowBatch> sink) {
    List<Column> columns = plan.source().columns();
    if (parameters.areUsed()) {
      rows.scan(statement -> parameters.bind(statement, from, columns), sink);
    } else if (watermark != null
        && plan.partial()
        && !rows.form().isCall()
        && (!readsAll || options.startAt() != null)) {
      Column column = watermark.column();
      rows.scanFrom(new Sql.Value(column, from.floor(column), 0), sink);
    } else {
      readsAll = true;
      rows.scan(sink);
    }
  }

  /** The keys whose rows are all that may have changed, if that can be known. */
  Optional<Wanted> wanted(Path scratch) {
    Watch watch = logs.watch(plan);
    if (isNew && (SourceLogs.follows(options) || (watermark != null && !plan.partial()))) {
      Optional.ofNullable(
              SourceLogs.follows(options) ? SourceLogs.obstacle(plan, rows) : obstacle(plan, rows))
          .ifPresent(
              reason ->
                  progress.notice("Every run compares all of " + plan.name() + ": " + reason));
    }
    if (readsAll) {
      return Optional.empty();
    }
    if (watch != null && watch.doubt() != null) {
      progress.notice("Comparing all of " + plan.name() + ": " + watch.doubt());
    } else if (watch != null) {
      return Optional.of(new Wanted(watch.keys(), 0));
    } else if (scans) {
      return scanStamps(requireNonNull(watermark), scratch);
    }
    return Optional.empty();
  }

  private Optional<Wanted> scanStamps(Watermark mark, Path scratch) {
    TableSchema source = plan.source();
    List<Column> columns = new ArrayList<>(source.keyColumns());
    columns.add(mark.column());
    try (StampScan scan =
            new StampScan(source.keyTypes(), state, mark, from.floor(mark.column()), scratch);
        Pipe pipe = new Pipe("stamps")) {
      rows.scan(columns, batch -> pipe.put(() -> scan.add(batch)));
      pipe.drain();
      return scan.finish();
    }
  }

  /** Takes each batch as it was read. */
  void see(RowBatch read) {
    if (watermark != null) {
      watermark.see(values(read));
    }
  }

  private ColumnVector values(RowBatch read) {
    return read.column(plan.source().indexOf(requireNonNull(watermark).column().name()));
  }

  boolean keepsStamps() {
    return scans;
  }

  /** The stamps of shaped rows, which are those that were read, in order, less any filtered out. */
  long[] stamps(RowBatch read, RowBatch shaped) {
    ColumnVector values = values(read);
    long[] stamps = new long[shaped.size()];
    int[] readKey = plan.source().keyIndexes();
    int[] shapedKey = plan.schema().keyIndexes();
    boolean all = read.size() == shaped.size();
    for (int row = 0, at = 0; row < stamps.length; row++, at++) {
      while (!all && !sameKey(read, readKey, at, shaped, shapedKey, row)) {
        at++;
      }
      stamps[row] = Watermark.stamp(values, at);
    }
    return stamps;
  }

  private static boolean sameKey(
      RowBatch left, int[] leftKey, int leftRow, RowBatch right, int[] rightKey, int rightRow) {
    for (int i = 0; i < leftKey.length; i++) {
      if (Watermark.stamp(left.column(leftKey[i]), leftRow)
          != Watermark.stamp(right.column(rightKey[i]), rightRow)) {
        return false;
      }
    }
    return true;
  }

  /** Notes the run in the state, where it counts only if the run is published. */
  void end() {
    OffsetDateTime start = rows.snapshot().startedAt();
    RunHistory.Run run =
        new RunHistory.Run(
            start, watermark == null ? null : watermark.highest(logs.limit(watermark.column())));
    Map<String, String> notes = state.notes();
    notes.put(
        RUNS, (isNew ? RunHistory.first(run) : history().then(run, options.lookback())).text());
    notes.put(DEFINITION, definition(plan, rows));
    if (readsAll) {
      notes.put(COMPARED, start.toInstant().toString());
    }
    Watch watch = logs.watch(plan);
    notes.compute(PLACE, (name, old) -> watch == null ? null : watch.nextPlace());
  }

  static void makeDue(TableState state) {
    state.notes().replace(COMPARED, Instant.MIN.toString());
  }

  /** For a table that is now read another way, whose notes would be out of date if it came back. */
  static void forget(TableState state) {
    state.notes().keySet().removeAll(Set.of(DEFINITION, COMPARED, PLACE, RUNS));
  }
}
