package dev.rowferry.store.row;

import org.jspecify.annotations.Nullable;

/**
 * A column.
 *
 * @param nativeType the type in its own engine's words, where known. In a log it is outside input,
 *     which a dialect checks before it uses it in SQL.
 */
public record Column(String name, LogicalType type, boolean nullable, @Nullable String nativeType) {
  public Column(String name, LogicalType type) {
    this(name, type, true, null);
  }

  public Column named(String other) {
    return new Column(other, type, nullable, nativeType);
  }

  public Column notNull() {
    return new Column(name, type, false, nativeType);
  }

  public Column orNull() {
    return new Column(name, type, true, nativeType);
  }
}
