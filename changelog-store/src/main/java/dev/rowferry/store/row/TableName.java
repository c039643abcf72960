package dev.rowferry.store.row;

import org.jspecify.annotations.Nullable;

/**
 * A table's name, exactly as its database spells it.
 *
 * @param schema null for the connection's own schema
 */
public record TableName(@Nullable String schema, String name) {
  public static TableName of(String name) {
    return new TableName(null, name);
  }

  /** For people to read; never SQL. */
  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }
}
