package dev.rowferry.proto.job;

import java.util.List;

/**
 * One entry of {@code targets}.
 *
 * @param only empty means every table
 * @param defaults for each table that {@code tables} does not match
 */
public record TargetSpec(
    String connection, List<String> only, TargetOptions defaults, List<TargetTable> tables) {
  public TargetSpec {
    only = List.copyOf(only);
    tables = List.copyOf(tables);
  }

  public static TargetSpec of(String connection) {
    return new TargetSpec(connection, List.of(), TargetOptions.DEFAULT, List.of());
  }
}
