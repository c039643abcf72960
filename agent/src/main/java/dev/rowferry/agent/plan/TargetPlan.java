package dev.rowferry.agent.plan;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.shape.BadRows;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.proto.job.OtherRows;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How one table of a log gets into one target.
 *
 * @param shaping the target's own, which comes before its scope
 * @param schema its rows as they are written, under the name that the job gives them there
 * @param scope the columns of {@code schema} that are constant, as one row; null without a scope
 */
public record TargetPlan(
    Shape shaping, TableSchema schema, TargetOptions options, @Nullable RowBatch scope) {

  /** The table as logs have it. */
  public TableSchema input() {
    return shaping.input();
  }

  /** What in `into` makes a folder get a file of changes for each log. */
  public static final String SEQUENCE = "{sequence}";

  public boolean writesChangeFiles() {
    return writesChangeFiles(options);
  }

  static boolean writesChangeFiles(TargetOptions options) {
    return options.into() != null && options.into().contains(SEQUENCE);
  }

  public TableName name() {
    return input().name();
  }

  /** The constant columns, which are the last of the columns and of any key. */
  public List<Column> scopeColumns() {
    List<Column> columns = schema.columns();
    return columns.subList(columns.size() - options.scope().size(), columns.size());
  }

  /** Changes when the rows that a target holds are no longer those that logs would have given. */
  public String definition() {
    return Fingerprint.of(
        Fingerprint.of(name()) + shaping.fingerprint(),
        Names.of(options.operation()),
        (options.otherRows() == OtherRows.KEEP ? "keep" : "")
            + (options.softDelete() == null ? "" : " stamp " + options.softDelete())
            + (options.keepOnNull() ? " keep on null" : "")
            // Without `max_rejects`, nothing would bring the rows that are still owed.
            + (keepsRejects() ? " rejects" : ""),
        options.allowLoss().stream().map(Names::of).sorted().collect(joining(" ")));
  }

  /** Whether rejected rows are kept, and tried again on each run. */
  public boolean keepsRejects() {
    return options.operation() == Operation.MIRROR && options.maxRejects() > 0;
  }

  /** Whether a table that is found empty gets its rows again. Others may be meant to be drained. */
  public boolean refills() {
    return options.operation() == Operation.MIRROR
        || (options.operation() == Operation.UPSERT && options.after().isEmpty());
  }

  /** Turns a batch of a log into the changes that are written. */
  public void shape(Change change, RowBatch batch, BiConsumer<Change, RowBatch> out) {
    shape(change, batch, BadRows.STOP, out);
  }

  public void shape(Change change, RowBatch batch, BadRows bad, BiConsumer<Change, RowBatch> out) {
    OptionSteps steps = new OptionSteps(shaping.output(), options);
    BiConsumer<Change, RowBatch> scoped = (kind, rows) -> out.accept(kind, withScope(rows));
    shaping.applyToDelta(change, batch, bad, (kind, rows) -> steps.apply(kind, rows, scoped));
  }

  /** The keys under which these rows of a log are written. The table must have a key. */
  public RowBatch keysOf(RowBatch rows) {
    return withScope(shaping.applyToKeys(rows.project(input().keyIndexes())));
  }

  private RowBatch withScope(RowBatch batch) {
    if (scope == null) {
      return batch;
    }
    ColumnVector[] columns = new ColumnVector[batch.width() + scope.width()];
    for (int i = 0; i < batch.width(); i++) {
      columns[i] = batch.column(i);
    }
    for (int i = 0; i < scope.width(); i++) {
      ColumnVector constant = new ColumnVector(scope.column(i).type(), batch.size(), 64);
      for (int row = 0; row < batch.size(); row++) {
        constant.addFrom(scope.column(i), 0);
      }
      columns[batch.width() + i] = constant;
    }
    return new RowBatch(columns);
  }
}
