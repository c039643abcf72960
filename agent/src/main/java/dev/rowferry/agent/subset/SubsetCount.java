package dev.rowferry.agent.subset;

import java.util.Map;

/**
 * How many of a table's rows are in a subset, before shaping.
 *
 * @param reasons {@code root}, {@code whole} or a reference, with the rows that it brought first
 */
public record SubsetCount(Map<String, Long> reasons) {
  static final String ROOT = "root";
  static final String WHOLE = "whole";

  public long rows() {
    return reasons.values().stream().mapToLong(Long::longValue).sum();
  }
}
