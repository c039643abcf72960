package dev.rowferry.agent.verify;

import dev.rowferry.agent.apply.Converted;
import dev.rowferry.agent.apply.HeldRows;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.shape.BadRows;
import dev.rowferry.agent.shape.KeyFate;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.work.Pipe;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a table should have and those that it has, in a form in which they compare. */
final class Sides {
  /** Shaped rows, and the same in the target's columns. */
  interface Rows {
    void accept(Change change, RowBatch shaped, RowBatch converted);
  }

  private final TargetPlan plan;
  private final Expected expected;
  private final HeldRows held;
  private final Path scratch;
  private final Progress progress;
  private final int[] compared;

  Sides(TargetPlan plan, Expected expected, HeldRows held, Path scratch, Progress progress) {
    this.plan = plan;
    this.expected = expected;
    this.held = held;
    this.scratch = scratch;
    this.progress = progress;
    List<Column> columns = held.columns();
    compared =
        IntStream.range(0, columns.size()).filter(i -> !held.isStamp(columns.get(i))).toArray();
  }

  TargetPlan plan() {
    return plan;
  }

  HeldRows held() {
    return held;
  }

  Path scratch() {
    return scratch;
  }

  int[] compared() {
    return compared;
  }

  /** Whether a row that is not expected should not be there. */
  boolean isWhole() {
    TableHeader header = expected.header();
    return plan.options().operation() == Operation.MIRROR
        && header.content() == Content.SNAPSHOT
        && !header.partial();
  }

  void readHeld(Consumer<RowBatch> sink) {
    try (Pipe pipe = new Pipe("verify")) {
      held.scan(rows -> pipe.put(() -> sink.accept(unpadded(rows))));
      pipe.drain();
    }
  }

  /**
   * Takes the expected rows the way that an apply would: limit, shaping, scope and conversion.
   *
   * @param unfit told of each row that does not get that far, with its converted key if it has one
   */
  void readExpected(Rows sink, BiConsumer<Failure, @Nullable RowBatch> unfit) {
    BadRows bad =
        (input, row, failure) -> unfit.accept(failure, convertedKey(shapedKey(input, row)));
    BiConsumer<Change, RowBatch> shape =
        (change, rows) ->
            plan.shape(change, rows, bad, (kind, shaped) -> convert(kind, shaped, sink, unfit));
    try (RowStream limited =
            plan.shaping().withinLimit(scratch, rows -> shape.accept(Change.UPSERT, rows));
        Pipe pipe = new Pipe("verify")) {
      expected
          .changes()
          .accept(
              (change, rows) -> {
                progress.read(plan.name(), rows.size());
                if (change == Change.UPSERT) {
                  pipe.put(() -> limited.accept(rows));
                } else if (!isWhole() && plan.shaping().takesDeltas()) {
                  pipe.put(() -> shape.accept(change, rows));
                }
              });
      pipe.drain();
      limited.finish();
    }
  }

  private void convert(
      Change change, RowBatch shaped, Rows sink, BiConsumer<Failure, @Nullable RowBatch> unfit) {
    Operation operation = plan.options().operation();
    boolean deletesCount =
        operation == Operation.DELETE || (operation == Operation.MIRROR && !isWhole());
    if (change == Change.DELETE && !deletesCount) {
      return;
    }
    Converted fit =
        held.convert(
            change,
            shaped,
            (row, failure) -> {
              // The target has no row under a key that it cannot hold.
              if (change == Change.UPSERT) {
                int[] key = plan.schema().keyIndexes();
                unfit.accept(
                    failure,
                    key.length == 0
                        ? null
                        : convertedKey(shaped.project(key).filter(i -> i == row)));
              }
            });
    sink.accept(change, fit.shaped(), unpadded(fit.converted()));
  }

  private @Nullable RowBatch shapedKey(RowBatch input, int row) {
    KeyFate fate = plan.shaping().keyFate();
    return plan.schema().key().isEmpty() || (fate != KeyFate.KEPT && fate != KeyFate.MAPPED)
        ? null
        : plan.keysOf(input.filter(i -> i == row));
  }

  private @Nullable RowBatch convertedKey(@Nullable RowBatch shapedKey) {
    return shapedKey == null
        ? null
        : unpadded(held.convert(Change.DELETE, shapedKey, (row, failure) -> {}).converted());
  }

  /** Some engines give a padded column's spaces back, and some do not. */
  static RowBatch unpadded(RowBatch rows) {
    ColumnVector[] columns = new ColumnVector[rows.width()];
    Arrays.setAll(
        columns,
        i ->
            rows.column(i).type().kind() == LogicalType.Kind.CHAR
                ? unpadded(rows.column(i))
                : rows.column(i));
    return new RowBatch(columns);
  }

  private static ColumnVector unpadded(ColumnVector text) {
    ColumnVector result = new ColumnVector(text.type(), text.size(), 64);
    for (int row = 0; row < text.size(); row++) {
      int length = text.length(row);
      while (length > 0 && text.array()[text.offset(row) + length - 1] == ' ') {
        length--;
      }
      if (text.isNull(row)) {
        result.addNull();
      } else {
        result.addBytes(text.array(), text.offset(row), length);
      }
    }
    return result;
  }

  static Finding unfit(Failure failure) {
    return new Finding(
        Finding.Kind.UNFIT, Objects.toString(failure.detail(), ""), List.of(), failure.problem());
  }
}
