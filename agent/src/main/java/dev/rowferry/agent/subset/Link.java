package dev.rowferry.agent.subset;

import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;

/** A reference, declared or not, with the table that it leads from. */
record Link(TableName child, Reference reference) {
  TableName parent() {
    return reference.parent();
  }

  @Override
  public String toString() {
    return "%s(%s) -> %s(%s)"
        .formatted(
            child,
            String.join(", ", reference.columns()),
            parent(),
            String.join(", ", reference.parentColumns()));
  }
}
