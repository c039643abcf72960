package dev.rowferry.agent.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row that is not as it should be.
 *
 * @param key as a user reads it; for a table without one, the row's first values
 * @param columns of a different row, those that differ
 * @param reason why a row cannot be written
 */
public record Finding(Kind kind, String key, List<String> columns, @Nullable String reason) {
  public enum Kind {
    MISSING,
    EXTRA,
    DIFFERENT,
    /** It fails a check of the target's, or has a value that its column cannot hold. */
    UNFIT
  }
}
