package dev.rowferry.agent.capture;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table in one run: what a source's log is asked about it, and what the log answers. */
public final class Watch {
  private final CatalogTable table;
  private final List<Column> key;
  private final @Nullable String savedPlace;
  private final KeySet keys;
  private @Nullable String doubt;
  private @Nullable String nextPlace;

  public Watch(
      CatalogTable table, List<String> key, @Nullable String savedPlace, KeySet.Budget budget) {
    this.table = table;
    this.key = key.stream().map(table::column).toList();
    this.savedPlace = savedPlace;
    keys = new KeySet(keyTypes(), budget);
    if (savedPlace == null) {
      compareEverything("no place in the log is saved");
    }
  }

  public CatalogTable table() {
    return table;
  }

  public List<Column> key() {
    return key;
  }

  public List<String> keyNames() {
    return key.stream().map(Column::name).toList();
  }

  public List<LogicalType> keyTypes() {
    return key.stream().map(Column::type).toList();
  }

  public @Nullable String savedPlace() {
    return savedPlace;
  }

  /** Whether more keys would be of any use. */
  public boolean wantsKeys() {
    return doubt == null;
  }

  /** Where to put keys, which count once it is flushed. A key with a NULL in it raises a doubt. */
  public BatchBuilder newKeys() {
    return new BatchBuilder(keyTypes(), this::add);
  }

  private void add(RowBatch batch) {
    int[] columns = IntStream.range(0, batch.width()).toArray();
    for (int row = 0; row < batch.size() && wantsKeys(); row++) {
      if (KeySet.hasNull(batch, columns, row)) {
        compareEverything("the log has a change without its key");
      } else if (!keys.add(batch, columns, row)) {
        compareEverything("too many rows changed to read them by key");
      }
    }
  }

  /** The reason is a clause for the user, without keys or values. The first one is kept. */
  public void compareEverything(String reason) {
    if (doubt == null) {
      doubt = reason;
      keys.clear();
    }
  }

  /** Why the keys are not enough, or null if they are. */
  public @Nullable String doubt() {
    return doubt;
  }

  public KeySet keys() {
    return keys;
  }

  public void moveTo(String place) {
    nextPlace = place;
  }

  /** Null where no place can be trusted yet, so that the next run compares everything too. */
  public @Nullable String nextPlace() {
    return nextPlace;
  }
}
