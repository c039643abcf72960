package dev.rowferry.agent.apply;

import dev.rowferry.agent.convert.Conversion;
import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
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
  private long upserts;
  private long deletes;

  TableLoad(
      Session session,
      Sender sender,
      Progress progress,
      Binding binding,
      TableHeader header,
      Route route,
      Stages stages) {
    this.session = session;
    this.sender = sender;
    this.progress = progress;
    this.binding = binding;
    this.header = header;
    this.route = route;
    this.stages = stages;
    staged = new ArrayList<>(binding.columns());
    staged.addAll(session.declare(List.of(new Column(ROW_NUMBER, LogicalType.INT64)), List.of()));
    if (route == Route.STRAIGHT) {
      sender.open(binding, List.of());
    } else {
      sender.open(binding, createStage(rowStage(), staged));
      if (!binding.key().isEmpty()) {
        sender.open(binding, createStage(goneStage(), binding.key()));
      }
    }
  }

  @Override
  public void accept(Change change, RowBatch batch) {
    binding.plan().shape(change, batch, this::send);
  }

  private void send(Change change, RowBatch shaped) {
    boolean implied = change == Change.DELETE && (route == Route.STRAIGHT || isWhole());
    if (shaped.size() == 0 || implied) {
      return;
    }
    RowBatch rows = binding.convert(change, shaped);
    IntFunction<String> keys = row -> binding.describeKey(change, shaped, row);
    if (change == Change.DELETE) {
      sender.send(binding, goneStage(), binding.key(), rows, keys);
      deletes += rows.size();
    } else {
      if (route == Route.STRAIGHT) {
        sender.send(binding, table(), binding.columns(), rows, keys);
      } else {
        sender.send(binding, rowStage(), staged, numbered(rows), keys);
      }
      upserts += rows.size();
    }
    progress.written(session.name(), binding.plan().name(), rows.size());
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
    return "s." + session.sql().quote(ROW_NUMBER) + " BETWEEN " + from + " AND " + (to - 1);
  }

  /** Whether the rows are all that the table should have. */
  boolean isWhole() {
    return header.content() == Content.SNAPSHOT && !header.partial();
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
