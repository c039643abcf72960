package dev.rowferry.agent.capture;

import dev.rowferry.store.row.TableName;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the next run of a table goes on from.
 *
 * @param value the highest watermark, or null if the table has none
 * @param lastRun when the last good run began, on the source's clock
 */
public record SavedWatermark(TableName table, @Nullable String value, OffsetDateTime lastRun) {
  public static Optional<SavedWatermark> of(StateStore store, TableName table) {
    return store
        .published(table)
        .map(state -> state.notes().get(Increment.RUNS))
        .map(text -> RunHistory.parse(text).last())
        .map(last -> new SavedWatermark(table, last.highest(), last.start()));
  }

  /** Makes the next run read the table from the start, and send only what differs. */
  public void reset(StateStore store) {
    store.dropNote(table, Increment.RUNS);
  }
}
