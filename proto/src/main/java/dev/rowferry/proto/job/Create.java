package dev.rowferry.proto.job;

/** What a missing table gets, beside its columns. */
public enum Create {
  KEY,
  INDEXES,
  ALL,
  NEVER
}
