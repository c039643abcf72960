package dev.rowferry.agent.dialect.mysql;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps back from a position over the transactions before it that may not be committed yet. */
final class SafePosition {
  /** More than a server has connections. */
  private static final int MAX_UNCOMMITTED = 100_000;

  private final BinlogPosition limit;
  private final int uncommitted;
  private final Deque<BinlogPosition> starts = new ArrayDeque<>();

  SafePosition(BinlogPosition limit, int uncommitted) {
    this.limit = limit;
    this.uncommitted = uncommitted;
  }

  void restart() {
    starts.clear();
  }

  /** Takes the starts of transactions, in the log's order. */
  void transactionAt(BinlogPosition start) {
    if (start.compareTo(limit) < 0 && uncommitted <= MAX_UNCOMMITTED) {
      starts.addLast(start);
      if (starts.size() > uncommitted) {
        starts.removeFirst();
      }
    }
  }

  /**
   * What comes before the transactions that were read, and all of the earlier files, is known to be
   * committed.
   *
   * @param readFrom where the reading began, or null if it did not reach the limit
   */
  BinlogPosition position(@Nullable BinlogPosition readFrom) {
    if (uncommitted == 0) {
      return limit;
    }
    if (readFrom == null) {
      return limit.startOfFile();
    }
    return Collections.max(
        List.of(limit.startOfFile(), starts.isEmpty() ? readFrom : starts.getFirst()));
  }
}
