package dev.rowferry.proto.job;

public enum Operation {
  MIRROR,
  UPSERT,
  INSERT,
  UPDATE,
  DELETE
}
