package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A declared reference.
 *
 * @param cascades whether the database changes or deletes children when their parent is changed or
 *     deleted
 * @param definition the engine's own text for it, where it must be dropped to be suspended
 */
public record ForeignKey(
    String name,
    TableName child,
    Reference reference,
    boolean cascades,
    @Nullable String definition) {
  public TableName parent() {
    return reference.parent();
  }
}
