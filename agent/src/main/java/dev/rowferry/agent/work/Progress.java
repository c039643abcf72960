package dev.rowferry.agent.work;

import dev.rowferry.store.row.TableName;

/** Told how a run goes, from any of its threads. Nothing here holds a key or a value. */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** So many more rows were read from the source. */
  default void read(TableName table, long rows) {}

  /** So many more rows were sent to a target. */
  default void written(String target, TableName table, long rows) {}

  /** A target has committed without these rows. A later word on the same file replaces this. */
  default void rejected(Rejected rows) {}

  /** A sentence, without its full stop, that the user should see. */
  default void notice(String text) {}
}
