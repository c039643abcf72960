package dev.rowferry.proto.job;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code source.tables}.
 *
 * @param name a table's name or a pattern; with {@code query} or {@code file}, the name to publish
 * @param key empty where the catalog decides
 */
public record SourceTable(
    String name,
    @Nullable String query,
    @Nullable String where,
    List<String> join,
    @Nullable String file,
    @Nullable Document document,
    List<String> key,
    Capture capture,
    @Nullable String watermark,
    Duration lookback,
    Duration fullEvery,
    @Nullable String startAt,
    @Nullable Changes changes,
    boolean deletes,
    Amount maxDeletes,
    Shaping shaping,
    CsvOptions csv) {
  public static final Duration DEFAULT_LOOKBACK = Duration.ofMinutes(10);
  public static final Duration DEFAULT_FULL_EVERY = Duration.ofDays(7);
  public static final Amount DEFAULT_MAX_DELETES = Amount.parse("90%");

  public SourceTable {
    join = List.copyOf(join);
    key = List.copyOf(key);
  }

  public static SourceTable named(String name) {
    return new SourceTable(
        name,
        null,
        null,
        List.of(),
        null,
        null,
        List.of(),
        Capture.DIFF,
        null,
        DEFAULT_LOOKBACK,
        DEFAULT_FULL_EVERY,
        null,
        null,
        true,
        DEFAULT_MAX_DELETES,
        Shaping.NONE,
        CsvOptions.DEFAULT);
  }

  /** These options for another table, such as one that a pattern matched. */
  public SourceTable withName(String other) {
    return new SourceTable(
        other,
        query,
        where,
        join,
        file,
        document,
        key,
        capture,
        watermark,
        lookback,
        fullEvery,
        startAt,
        changes,
        deletes,
        maxDeletes,
        shaping,
        csv);
  }
}
