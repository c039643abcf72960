package dev.rowferry.proto.job;

import com.cronutils.model.Cron;
import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.field.CronFieldName;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Map;
import java.util.Optional;

/** The only class that touches cron-utils, so that jobs without a cron schedule never load it. */
final class CronTimes {
  private static final CronParser PARSER =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@midnight",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *",
          "@yearly",
          "0 0 1 1 *",
          "@annually",
          "0 0 1 1 *");

  private CronTimes() {}

  /**
   * @throws IllegalArgumentException if the expression is malformed
   */
  static Optional<Instant> next(String expression, ZoneId zone, Instant previous) {
    Cron cron = PARSER.parse(NICKNAMES.getOrDefault(expression, expression));
    ExecutionTime times = ExecutionTime.forCron(cron);
    Instant after = Instant.ofEpochSecond(previous.getEpochSecond());
    if (cron.retrieve(CronFieldName.HOUR).getExpression().asString().equals("*")) {
      // A job for every hour keeps its rhythm through a repeated hour, as under Unix cron.
      return times.nextExecution(after.atZone(zone)).map(ZonedDateTime::toInstant);
    }
    // cron-utils skips a time in a gap, so it is asked about the wall clock alone.
    ZonedDateTime wall = LocalDateTime.ofInstant(after, zone).atZone(ZoneOffset.UTC);
    while (true) {
      wall = times.nextExecution(wall).orElse(null);
      if (wall == null) {
        return Optional.empty();
      }
      LocalDateTime local = wall.toLocalDateTime();
      ZoneOffsetTransition change = zone.getRules().getTransition(local);
      Instant due =
          change != null && change.isGap() ? change.getInstant() : local.atZone(zone).toInstant();
      if (due.isAfter(previous)) {
        return Optional.of(due);
      }
    }
  }
}
