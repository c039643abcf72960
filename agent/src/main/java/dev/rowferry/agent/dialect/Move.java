package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Column;
import java.util.List;

/**
 * Staged rows on their way into a table. In statements the table is {@code t} and the stage is
 * {@code s}, and both have these columns under the same names and types.
 *
 * @param table as it is written in SQL, like {@code stage}
 * @param columns what an insert writes
 * @param updated what an update writes: no identity, and of the key only what can differ while it
 *     still matches, such as text in another case
 * @param identities those of the columns that number themselves
 * @param condition on {@code s}, for the staged rows that take part
 */
public record Move(
    String table,
    String stage,
    List<Column> key,
    List<Column> columns,
    List<Column> updated,
    List<Column> identities,
    String condition) {
  public static final String ALL_ROWS = "1 = 1";

  public Move where(String other) {
    return new Move(table, stage, key, columns, updated, identities, other);
  }

  /** The same, into a table without identities. */
  public Move into(String other) {
    return new Move(other, stage, key, columns, updated, List.of(), condition);
  }
}
