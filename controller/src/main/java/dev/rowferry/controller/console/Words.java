package dev.rowferry.controller.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.TableCount;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** Numbers, times and addresses as the pages write them. A time of 0 is none. */
public final class Words {
  private static final String NONE = "–";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private Words() {}

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String time(long at) {
    return at == 0 ? NONE : TIME.format(Instant.ofEpochMilli(at));
  }

  public static String duration(long millis) {
    if (millis < 1000) {
      return Math.max(0, millis) + " ms";
    }
    return millis < 60_000 ? String.format(Locale.ROOT, "%.1f s", millis / 1000.0) : span(millis);
  }

  public static String since(long at, long now) {
    return at == 0 ? NONE : span(now - at);
  }

  public static String ago(long at, long now) {
    return at == 0 ? "never" : span(now - at) + " ago";
  }

  public static String until(long at, long now) {
    return at == 0 ? NONE : at <= now ? "due" : "in " + span(at - now);
  }

  private static String span(long millis) {
    Duration span = Duration.ofMillis(Math.max(0, millis));
    if (span.toDays() > 0) {
      return span.toDays() + " d " + span.toHoursPart() + " h";
    }
    if (span.toHours() > 0) {
      return span.toHours() + " h " + span.toMinutesPart() + " min";
    }
    return span.toMinutes() > 0 ? span.toMinutes() + " min" : span.toSeconds() + " s";
  }

  public static long sum(Run run, ToLongFunction<TableCount> count) {
    return run.getTablesList().stream().mapToLong(count).sum();
  }

  public static long rows(Run run) {
    return sum(run, table -> table.getUpserted() + table.getDeleted());
  }

  public static long millis(Run run) {
    return Math.max(0, run.getFinishedAt() - run.getStartedAt());
  }

  public static String shorten(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
  }

  public static String encode(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  public static String jobPath(String name) {
    return "/jobs/" + encode(name);
  }
}
