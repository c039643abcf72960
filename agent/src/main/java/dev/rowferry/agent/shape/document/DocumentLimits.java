package dev.rowferry.agent.shape.document;

import dev.rowferry.store.row.BadValue;

/** How large a document may be. One that is parsed must fit in memory beside the rest of a run. */
final class DocumentLimits {
  static final int BYTES = 16 << 20;
  static final int VALUES = 500_000;
  static final int DEPTH = 100;
  static final int COLUMNS = 1000;

  private DocumentLimits() {}

  static BadValue tooManyValues() {
    return new BadValue("has more than " + VALUES + " values");
  }
}
