package dev.rowferry.store.row;

/** What a batch of a change log says about its rows. */
public enum Change {
  /** The batch has every column, and these are the rows as they now are. */
  UPSERT,
  /** The batch has only the key columns, in the key's order, and these rows are gone. */
  DELETE
}
