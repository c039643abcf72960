package dev.rowferry.store.log;

/** How much of a table a log holds. */
public enum Content {
  /** Every row that was read. */
  SNAPSHOT,
  /** The rows that changed, and the keys that went. */
  DELTA
}
