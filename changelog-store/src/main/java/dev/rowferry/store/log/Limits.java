package dev.rowferry.store.log;

/** The format's limits. A log is outside input, so each is checked before memory is taken. */
final class Limits {
  static final int MANIFEST_BYTES = 16 << 20;
  static final int RECIPIENTS = 1_000;
  static final int TABLES = 20_000;
  static final int COLUMNS = 4_096;

  /** The entries of all the lists in a manifest: tables, columns, parts and so on. */
  static final int ENTRIES = 500_000;

  static final int NAME_BYTES = 1_024;
  static final int TEXT_BYTES = 4 << 20;
  static final int PART_BYTES = 72 << 20;
  static final int PART_ROWS = 1 << 24;
  static final int BATCH_ROWS = 65_536;

  /** As {@code RowBatch.sizeBytes} counts. It bounds a row and a value too. */
  static final int BATCH_BYTES = 66 << 20;

  private Limits() {}
}
