package dev.rowferry.proto.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

public record Subset(
    String root,
    @Nullable String where,
    @Nullable Amount limit,
    Traverse traverse,
    List<Relation> relations,
    List<String> whole,
    List<String> skip) {
  public Subset {
    relations = List.copyOf(relations);
    whole = List.copyOf(whole);
    skip = List.copyOf(skip);
  }

  public enum Traverse {
    RELATED,
    FULL
  }

  /** A reference that the schema does not declare, from a child table to its parent. */
  public record Relation(
      String fromTable, List<String> fromColumns, String toTable, List<String> toColumns) {
    public Relation {
      fromColumns = List.copyOf(fromColumns);
      toColumns = List.copyOf(toColumns);
    }
  }
}
