package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What Change Tracking says of a table, and whether a saved place is still of use.
 *
 * @param lineage changes when the database is restored, or the table is tracked anew
 * @param minValid null where tracking is off, or the user may not ask; likewise {@code current}
 */
record TrackedVersions(String lineage, @Nullable Long minValid, @Nullable Long current) {
  static long version(String place) {
    return Long.parseLong(place.split(" ", 2)[0]);
  }

  String place() {
    return current + " " + lineage;
  }

  /** Why the changes since a saved place cannot be had, or null if they can. */
  @Nullable String doubt(TableName table, @Nullable String saved) {
    if (minValid == null || current == null) {
      throw new Failure(
          "Cannot use `capture: change_tracking` on "
              + table
              + ": it is off, or a grant is missing",
          "Have a DBA run what `rowferry ddl --source` prints for this job");
    }
    if (saved == null) {
      return "no place in the log is saved";
    }
    if (version(saved) > current || !saved.equals(version(saved) + " " + lineage)) {
      return "the database was restored, or tracking was turned off and on";
    }
    return version(saved) < minValid
        ? "its changes since the last run were cleaned up, or it was truncated"
        : null;
  }
}
