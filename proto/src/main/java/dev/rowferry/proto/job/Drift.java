package dev.rowferry.proto.job;

/** What a writer does when the source's columns change. */
public enum Drift {
  FOLLOW,
  STOP
}
