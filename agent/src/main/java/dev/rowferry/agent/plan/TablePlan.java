package dev.rowferry.agent.plan;

import dev.rowferry.agent.shape.BadRows;
import dev.rowferry.agent.shape.KeyFate;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.shape.document.Unfolding;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How one table gets from the source into a log.
 *
 * @param source the rows as they are read
 * @param unfolding what makes rows of its documents, before they are shaped
 * @param partial whether a read is not all of the rows, so that absence never deletes
 */
public record TablePlan(
    SourceTable options,
    TableSchema source,
    @Nullable Unfolding unfolding,
    Shape shape,
    boolean partial) {
  public TablePlan {
    if (partial && shape.limit() != null) {
      throw new InvalidInput(
          "A read of "
              + source.name()
              + " is not all of its rows, so `limit` cannot choose among them",
          "Put the `limit` on the target");
    }
  }

  /** The rows as they are published. */
  public TableSchema schema() {
    return shape.output();
  }

  public TableName name() {
    return source.name();
  }

  /** Whether a published row depends on the one source row that has its key, and on no other. */
  public boolean readsByKey() {
    return unfolding == null
        && options.join().isEmpty()
        && shape.limit() == null
        && shape.keyFate() == KeyFate.KEPT;
  }

  /** Takes rows as they are read, and hands them on as they are published. */
  public RowStream open(Path scratch, Consumer<RowBatch> sink) {
    RowStream shaped = shape.open(scratch, BadRows.STOP, sink);
    return unfolding == null ? shaped : unfolding.open(shaped).followedBy(shaped);
  }
}
