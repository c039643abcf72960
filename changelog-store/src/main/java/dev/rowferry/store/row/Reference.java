package dev.rowferry.store.row;

import java.util.List;

/** A foreign key: these columns of a child table name a row of the parent. */
public record Reference(List<String> columns, TableName parent, List<String> parentColumns) {
  public Reference {
    columns = List.copyOf(columns);
    parentColumns = List.copyOf(parentColumns);
  }
}
