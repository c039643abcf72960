package dev.rowferry.proto.job;

/** What a mirror does with rows that it did not write. */
public enum OtherRows {
  KEEP,
  DELETE
}
