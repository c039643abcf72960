package dev.rowferry.agent.dialect;

/** What a connection is opened for. */
public enum Access {
  READ,
  WRITE
}
