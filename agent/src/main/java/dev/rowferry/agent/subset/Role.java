package dev.rowferry.agent.subset;

/** Why a row is in a subset, which decides where the walk goes on from it. In the walk's order. */
enum Role {
  /** A root row, or a row below one. */
  DESCENDANT,
  /** Above a descendant, under {@code traverse: full}: its other child tables follow. */
  ANCESTOR,
  /** Below an ancestor, in one of those other tables. */
  RELATIVE,
  /** Needed by another row, and followed only to its own parents. */
  PARENT;

  /** Whether the walk takes all that it would in the other role from a row that has this one. */
  boolean covers(Role other) {
    return this == other || this == DESCENDANT || other == PARENT;
  }
}
