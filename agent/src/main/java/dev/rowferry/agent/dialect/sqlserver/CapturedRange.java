package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.TableName;
import java.math.BigInteger;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What change data capture holds of a table, and whether a saved place is still of use. Log
 * sequence numbers are 20 hex digits, which sort as text.
 *
 * @param lineage changes when the database is restored, or another capture instance takes over
 * @param min all zeros where the instance is unknown, or the user may not read it
 * @param max null until the capture job has run
 * @param age of the last thing captured
 */
record CapturedRange(String lineage, @Nullable String min, @Nullable String max, Duration age) {
  /** The capture job leaves a mark every five minutes, even in an idle database. */
  static final Duration STALLED = Duration.ofMinutes(15);

  /** The first number that a saved place has not seen. Both ends of a range are inclusive. */
  static String start(String place) {
    return "%020x".formatted(new BigInteger(place.split(" ", 2)[0], 16).add(BigInteger.ONE));
  }

  @Nullable String place() {
    return max == null ? null : max + " " + lineage;
  }

  /** Whether there is a range to ask for. Asking for an empty one is an error. */
  boolean hasChangesSince(String saved) {
    return max != null && start(saved).compareTo(max) <= 0;
  }

  /** Why the changes since a saved place cannot be had, or null if they can. */
  @Nullable String doubt(TableName table, @Nullable String saved) {
    if (max == null) {
      return "the capture job has not run yet";
    }
    if (min == null || min.matches("0+")) {
      throw new Failure(
          "Cannot use `capture: cdc` on " + table + ": it is not captured, or a grant is missing",
          "Have a DBA run what `rowferry ddl --source` prints for this job");
    }
    if (saved == null) {
      return "no place in the log is saved";
    }
    String last = saved.split(" ", 2)[0];
    if (last.compareTo(max) > 0 || !saved.equals(last + " " + lineage)) {
      return "the database was restored, or the table is captured anew";
    }
    if (start(saved).compareTo(min) < 0) {
      return "its changes since the last run were cleaned up";
    }
    return age.compareTo(STALLED) > 0 ? "the capture job has stopped, or is far behind" : null;
  }
}
