package dev.rowferry.agent.shape;

/** What shaping does to a table's key. */
public enum KeyFate {
  /** Its values stay, perhaps under other names. A table without a key also has this fate. */
  KEPT,
  /** Each key becomes another, by itself alone, and no two become the same. */
  MAPPED,
  /** It is computed in a way that may depend on other columns, or merge two keys. */
  COMPUTED,
  /** One of its columns is not in the output, which so has no key. */
  DROPPED
}
