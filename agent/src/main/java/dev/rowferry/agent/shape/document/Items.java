package dev.rowferry.agent.shape.document;

import java.util.List;

/**
 * The parts of one document that become rows. Each is a tree of Map, List, String, BigDecimal,
 * Boolean and null.
 *
 * @param several whether this document's structure lets it have more than one
 * @param matched whether the path found anything, if only an empty array
 */
record Items(List<?> trees, boolean several, boolean matched) {
  static final Items NONE = new Items(List.of(), false, false);
}
