package dev.rowferry.agent.apply;

import dev.rowferry.agent.convert.Conversion;
import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Takes one table's changes to the server: into two stages, or straight into an empty table. */
final class TableLoad implements BiConsumer<Change, RowBatch> {
  private static final String ROW_NUMBER = "rowferry_row";

  enum Route {
    STRAIGHT,
    STAGED
  }

  private final Session session;
  private final Sender sender;
  private final Progress progress;
  private final Binding binding;
  private final TableHeader header;
  private final Route route;
  private final List<Column> staged;
  private final Stages stages;
  private final Rejects rejects;
  private final ShapedRows shapedRows;
  private final Set<Column> withNulls = new LinkedHashSet<>();
  private long upserts;
  private long deletes;

  TableLoad(
      Session session,
      Sender sender,
      Progress progress,
      Binding binding,
      TableHeader header,
      Route route,
      Stages stages,
      Rejects rejects,
      SpillFile spill) {
    this.session = session;
    this.sender = sender;
    this.progress = progress;
    this.binding = binding;
    this.header = header;
    this.route = route;
    this.stages = stages;
    this.rejects = rejects;
    shapedRows = new ShapedRows(spill, binding.plan().schema().types());
    if (hasEveryRow()) {
      rejects.forgetEarlier();
    }
    staged = new ArrayList<>(binding.columns());
    staged.addAll(session.declare(List.of(new Column(ROW_NUMBER, LogicalType.INT64)), List.of()));
    if (route == Route.STRAIGHT) {
      sender.open(binding, List.of());
    } else {
      sender.open(binding, createStage(rowStage(), staged));
      if (!binding.key().isEmpty()) {
        List<Column> gone = new ArrayList<>(binding.key());
        if (binding.softDelete() != null) {
          gone.add(binding.softDelete().column());
        }
        sender.open(binding, createStage(goneStage(), gone));
      }
    }
  }

  @Override
  public void accept(Change change, RowBatch batch) {
    binding.plan().shape(change, batch, rejects::addUnshaped, this::take);
  }

  /** Adds the earlier rejects that the changes have not made moot. */
  void retryRejects() {
    rejects.retry(rows -> take(Change.UPSERT, rows));
  }

  /** Takes rows or keys that are already shaped. */
  void take(Change change, RowBatch shaped) {
    rejects.supersede(change, shaped);
    boolean implied = change == Change.DELETE && (route == Route.STRAIGHT || isWhole());
    if (shaped.size() == 0 || implied) {
      return;
    }
    if (change == Change.DELETE) {
      long sent = sendKeys(goneStage(), shaped);
      deletes += sent;
      progress.written(session.name(), binding.plan().name(), sent);
    } else {
      Converted rows = convert(change, shaped, (row, failure) -> rejects.add(shaped, row, failure));
      sendRows(rows.shaped(), rows.converted());
    }
  }

  private void sendRows(RowBatch shaped, RowBatch rows) {
    if (rows.size() == 0) {
      return;
    }
    IntFunction<String> keys = row -> binding.describeKey(Change.UPSERT, shaped, row);
    if (route == Route.STRAIGHT) {
      sender.send(binding, table(), binding.columns(), rows, keys);
    } else if (!rejects.areAllowed()) {
      sender.send(binding, rowStage(), staged, numbered(rows), keys);
    } else {
      shapedRows.add(upserts, shaped);
      sender.sendSome(
          binding,
          rowStage(),
          staged,
          numbered(rows),
          (row, error) ->
              rejects.add(
                  shaped,
                  row.intValue(),
                  binding.refused(session.database(), keys.apply(row.intValue()), error)));
    }
    if (binding.plan().options().keepOnNull()) {
      for (int i = 0; i < rows.width(); i++) {
        if (IntStream.range(0, rows.size()).anyMatch(rows.column(i)::isNull)) {
          withNulls.add(binding.columns().get(i));
        }
      }
    }
    upserts += rows.size();
    progress.written(session.name(), binding.plan().name(), rows.size());
  }

  // A key that the target cannot hold is a rejected row's, so there is no such row to find.
  private long sendKeys(String stage, RowBatch shaped) {
    RowBatch keys = convert(Change.DELETE, shaped, (row, failure) -> {}).converted();
    if (!rejects.areAllowed()) {
      sender.send(
          binding,
          stage,
          binding.key(),
          keys,
          row -> binding.describeKey(Change.DELETE, shaped, row));
    } else if (keys.size() > 0) {
      sender.sendSome(binding, stage, binding.key(), keys, (row, error) -> {});
    }
    return keys.size();
  }

  private Converted convert(Change change, RowBatch shaped, BiConsumer<Integer, Failure> bad) {
    return rejects.areAllowed()
        ? binding.convertFit(change, shaped, bad)
        : new Converted(shaped, binding.convert(change, shaped));
  }

  /** Rejects a row of the row stage. The reason is given the row's key, as a user reads it. */
  void reject(long number, Function<String, Failure> reason) {
    ShapedRows.Row row = shapedRows.get(number);
    String key = binding.describeKey(Change.UPSERT, row.batch(), row.index());
    rejects.add(row.batch(), row.index(), reason.apply(key));
  }

  /** Makes a stage of the keys of the rows that were rejected on their way to the row stage. */
  String stageRejectedKeys() {
    String stage = stage("rejected");
    sender.open(binding, createStage(stage, binding.key()));
    rejects.freshKeys(keys -> sendKeys(stage, keys));
    sender.drain();
    return stage;
  }

  private RowBatch numbered(RowBatch rows) {
    ColumnVector[] columns = new ColumnVector[rows.width() + 1];
    Arrays.setAll(columns, i -> i < rows.width() ? rows.column(i) : numbers(rows.size()));
    return new RowBatch(columns);
  }

  private ColumnVector numbers(int count) {
    ColumnVector numbers = new ColumnVector(LogicalType.INT64, count, 0);
    LongStream.range(upserts, upserts + count).forEach(numbers::addLong);
    return numbers.type().equals(staged.get(staged.size() - 1).type())
        ? numbers
        : new Conversion(staged.get(staged.size() - 1), Limits.holding(), Set.of()).apply(numbers);
  }

  /** The statements that make a stage, which is dropped with the others. */
  List<String> createStage(String stage, List<Column> columns) {
    return stages.create(stage, columns, binding.key());
  }

  Stages stages() {
    return stages;
  }

  String stage(String purpose) {
    return stages.name(purpose);
  }

  String rowStage() {
    return stage("rows");
  }

  String goneStage() {
    return stage("gone");
  }

  String table() {
    return session.sql().table(binding.table().name());
  }

  /** That a row {@code s} of the row stage was sent in this range, counted from 0. */
  String rowsBetween(long from, long to) {
    return "s." + rowNumber() + " BETWEEN " + from + " AND " + (to - 1);
  }

  String rowNumber() {
    return session.sql().quote(ROW_NUMBER);
  }

  List<Column> stagedColumns() {
    return staged;
  }

  /** Under `keep_on_null`, the columns in which a NULL was staged. */
  Set<Column> withNulls() {
    return withNulls;
  }

  Rejects rejects() {
    return rejects;
  }

  /** Whether the rows are all that the source has. */
  boolean hasEveryRow() {
    return header.content() == Content.SNAPSHOT && !header.partial();
  }

  /** Whether the rows are all that the table should have. */
  boolean isWhole() {
    return hasEveryRow() && binding.plan().options().operation() == Operation.MIRROR;
  }

  Binding binding() {
    return binding;
  }

  TableHeader header() {
    return header;
  }

  Route route() {
    return route;
  }

  long upserts() {
    return upserts;
  }

  long deletes() {
    return deletes;
  }
}
