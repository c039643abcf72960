package dev.rowferry.agent.capture;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.shape.BadRows;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.shape.document.Unfolding;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** Turns the rows of one read into the changes that they stand for, before any diff. */
public final class ShapedChanges {
  private ShapedChanges() {}

  /** Each key comes once. Only a partial table has deleted keys. */
  public static RowStream open(TablePlan plan, Path scratch, BiConsumer<Change, RowBatch> out) {
    Unfolding unfolding = plan.unfolding();
    if (plan.options().changes() != null) {
      RowStream records = ofRecords(plan, scratch, out);
      return unfolding == null ? records : unfolding.open(records).followedBy(records);
    }
    // Absence from a partial read means nothing, so a row that fails the filter must be named.
    if (plan.partial() && plan.options().deletes() && unfolding == null) {
      return RowStream.of(
          read -> plan.shape().applyToDelta(Change.UPSERT, read, BadRows.STOP, out));
    }
    return plan.open(scratch, rows -> out.accept(Change.UPSERT, rows));
  }

  private static RowStream ofRecords(
      TablePlan plan, Path scratch, BiConsumer<Change, RowBatch> out) {
    Shape shape = plan.shape();
    if (!shape.takesDeltas()) {
      throw new InvalidInput(
          "The key of " + plan.name() + " is computed, so its change records cannot name rows",
          "Work the key out in the `query`");
    }
    LastRecords last =
        new LastRecords(shape.input(), requireNonNull(plan.options().changes()), scratch);
    BiConsumer<Change, RowBatch> wanted =
        (change, rows) -> {
          if (change == Change.UPSERT || plan.options().deletes()) {
            out.accept(change, rows);
          }
        };
    return new RowStream() {
      @Override
      public void accept(RowBatch records) {
        last.add(records);
      }

      @Override
      public void finish() {
        int[] key = shape.input().keyIndexes();
        last.finish(
            (change, records) ->
                shape.applyToDelta(
                    change,
                    change == Change.DELETE ? records.project(key) : records,
                    BadRows.STOP,
                    wanted));
      }

      @Override
      public void close() {
        last.close();
      }
    };
  }
}
