package dev.rowferry.agent.shape;

import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.store.row.Column;
import org.jspecify.annotations.Nullable;

/**
 * A column on its way through shaping.
 *
 * @param source the input column that it is or replaces, or {@link #ADDED}
 * @param formula null where the input's values pass unchanged
 */
record Slot(Column column, int source, @Nullable Formula formula) {
  static final int ADDED = -1;

  String name() {
    return column.name();
  }

  boolean isMasked() {
    return formula != null && !formula.masks().isEmpty();
  }

  boolean keepsValuesApart() {
    return formula == null || formula.isOneToOneOf(source);
  }
}
