package dev.rowferry.agent.read;

import dev.rowferry.agent.capture.KeySet;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.stream.IntStream;

/**
 * Some keys, as the values to ask a database for: those of the columns that it can find exactly. It
 * may take different values as equal, so this also sees that no row is handed on twice.
 */
final class KeyLookup {
  private final int[] columns;
  private final KeySet values;
  private final KeySet otherSpellings;
  private final int[] wholeKey;

  /** {@code parts} are the places in the key of the columns to look up by. */
  KeyLookup(TableSchema schema, int[] parts, RowBatch keys) {
    wholeKey = schema.keyIndexes();
    columns = IntStream.of(parts).map(part -> wholeKey[part]).toArray();
    KeySet.Budget unlimited = new KeySet.Budget(Long.MAX_VALUE);
    values = new KeySet(keys.project(parts).types(), unlimited);
    otherSpellings = new KeySet(schema.keyTypes(), unlimited);
    for (int row = 0; row < keys.size(); row++) {
      values.add(keys, parts, row);
    }
  }

  KeySet values() {
    return values;
  }

  /**
   * Of the rows that came for the values from {@code from} up to {@code to}, those that are new.
   */
  RowBatch fresh(RowBatch rows, int from, int to) {
    return rows.filter(
        row -> {
          if (KeySet.hasNull(rows, wholeKey, row)) {
            return true;
          }
          int index = values.indexOf(rows, columns, row);
          if (index >= 0) {
            return index >= from && index < to;
          }
          int before = otherSpellings.size();
          otherSpellings.add(rows, wholeKey, row);
          return otherSpellings.size() > before;
        });
  }
}
