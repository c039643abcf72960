package dev.rowferry.store.log;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The next logs that a writer must apply, in order; none if it is up to date. There may be more
 * behind them, so a writer asks again until it gets none.
 *
 * @param notice for the user, if logs were passed over or none has been published
 */
public record Backlog(List<ChangeLog> logs, @Nullable String notice) {
  public Backlog {
    logs = List.copyOf(logs);
  }
}
