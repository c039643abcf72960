package dev.rowferry.agent.shape.expr;

import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.store.row.Column;
import java.util.List;
import java.util.function.Supplier;

/**
 * What an expression can see.
 *
 * @param secret asked for only if the expression has a mask
 */
public record Scope(List<Column> columns, Supplier<MaskSecret> secret) {
  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }
}
