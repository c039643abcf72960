package dev.rowferry.store.row;

import java.util.List;

/** An index over whole columns and all rows, other than the primary key. */
public record Index(List<String> columns, boolean unique) {
  public Index {
    columns = List.copyOf(columns);
  }
}
