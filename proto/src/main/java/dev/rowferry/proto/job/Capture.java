package dev.rowferry.proto.job;

/** How a reader learns which rows may have changed. */
public enum Capture {
  DIFF,
  CHANGE_TRACKING,
  CDC,
  BINLOG,
  LOGICAL,
  SNAPSHOT
}
