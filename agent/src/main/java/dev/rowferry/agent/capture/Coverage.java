package dev.rowferry.agent.capture;

/** Which rows a read was of. */
public enum Coverage {
  /** All of them: a key that it did not bring is gone. */
  ALL,
  /** Some: a key is gone only if it was asked for and did not come. */
  SOME
}
