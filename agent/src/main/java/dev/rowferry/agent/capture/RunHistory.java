package dev.rowferry.agent.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * As much of a table's good runs as it takes to look back from the last one.
 *
 * @param settled a run that began at least the lookback before the last, or else the first
 * @param pending the run that will be the settled one next
 */
record RunHistory(Run settled, Run pending, Run last) {
  /**
   * One run.
   *
   * @param start on the source's clock
   * @param highest the text of the highest watermark so far
   */
  record Run(OffsetDateTime start, @Nullable String highest) {}

  static RunHistory first(Run run) {
    return new RunHistory(run, run, run);
  }

  RunHistory then(Run run, Duration lookback) {
    if (lookback.isZero()) {
      return first(run);
    }
    return run.start().isBefore(pending.start().plus(lookback))
        ? new RunHistory(settled, pending, run)
        : new RunHistory(pending, run, run);
  }

  /**
   * When the last run began, in the lowest offset that the source's clock has had since a little
   * before: where the clocks have gone back, later rows are stamped with earlier times of day.
   */
  OffsetDateTime lastStart(OffsetDateTime now) {
    return last.start()
        .withOffsetSameInstant(
            Stream.of(settled.start(), pending.start(), last.start(), now)
                .map(OffsetDateTime::getOffset)
                .min(Comparator.comparingInt(ZoneOffset::getTotalSeconds))
                .orElseThrow());
  }

  String text() {
    return Stream.of(settled, pending, last)
        .map(
            run ->
                run.start()
                    + (run.highest() == null ? "" : " " + URLEncoder.encode(run.highest(), UTF_8)))
        .collect(joining(","));
  }

  static RunHistory parse(String text) {
    List<Run> runs =
        Arrays.stream(text.split(",", -1))
            .map(run -> run.split(" ", 2))
            .map(
                parts ->
                    new Run(
                        OffsetDateTime.parse(parts[0]),
                        parts.length == 1 ? null : URLDecoder.decode(parts[1], UTF_8)))
            .toList();
    return new RunHistory(runs.get(0), runs.get(1), runs.get(2));
  }
}
