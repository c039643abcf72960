package dev.rowferry.proto.job;

/** A loss that a job may allow by name. */
public enum Loss {
  TIME_PRECISION,
  ZERO_DATES,
  NUL_CHARACTERS
}
