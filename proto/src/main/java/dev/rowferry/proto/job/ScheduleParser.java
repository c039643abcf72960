package dev.rowferry.proto.job;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.yaml.Fields;
import dev.rowferry.proto.yaml.Value;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the timing keys, which may stand at the top of a job or under {@code schedule}. */
final class ScheduleParser {
  private ScheduleParser() {}

  static @Nullable Schedule schedule(Fields job, String jobName) {
    Optional<Value> nested = job.get("schedule").filter(Value::isMap);
    if (nested.isEmpty()) {
      return timing(job, "schedule", jobName);
    }
    job.exclude("schedule", "every", "after", "timezone");
    return timing(nested.get().fields(JobKeys.SCHEDULE), "cron", jobName);
  }

  static Duration positiveDuration(Value value) {
    Duration duration = value.parse(Durations::parse);
    if (duration.isZero()) {
      throw value.invalid("cannot be zero", "Give a time such as 30s, 2h or 7d");
    }
    return duration;
  }

  private static @Nullable Schedule timing(Fields fields, String cronKey, String jobName) {
    fields.exclude(cronKey, "every", "after");
    fields.exclude("every", "after");
    if (fields.has(cronKey)) {
      return cron(
          fields.require(cronKey), fields.get("timezone", ScheduleParser::zone, ZoneOffset.UTC));
    }
    if (fields.has("timezone")) {
      throw fields
          .require("timezone")
          .invalid("applies only to a cron schedule", "Add one, or remove the key");
    }
    if (fields.has("every")) {
      return new Schedule.Every(positiveDuration(fields.require("every")));
    }
    return fields.orNull("after", value -> after(value, jobName));
  }

  private static Schedule cron(Value value, ZoneId zone) {
    String remedy =
        "Give minute, hour, day, month and weekday, as in \"0 2 * * *\", or use `every: 30s`";
    Schedule cron = new Schedule.Cron(value.text(), zone);
    Optional<Instant> first;
    try {
      first = cron.next(Instant.EPOCH);
    } catch (RuntimeException e) {
      // cron-utils refuses with several kinds of exception, depending on the field.
      throw value.invalid("is not a cron expression", remedy);
    }
    if (first.isEmpty()) {
      throw value.invalid("names a day that never comes", remedy);
    }
    return cron;
  }

  private static ZoneId zone(Value value) {
    try {
      return ZoneId.of(value.text());
    } catch (DateTimeException e) {
      throw value.invalid(
          "cannot be `" + value.text() + "`",
          Names.nearest(value.text(), new TreeSet<>(ZoneId.getAvailableZoneIds()))
              .map(zone -> "The nearest is `" + zone + "`")
              .orElse("Give a name such as Europe/Paris"));
    }
  }

  private static Schedule after(Value value, String jobName) {
    Schedule.After after;
    if (value.isMap()) {
      Fields fields = value.fields(JobKeys.AFTER);
      after =
          new Schedule.After(
              fields.require("job").text(),
              fields.get("when", ScheduleParser::when, Schedule.When.SUCCEEDED));
    } else {
      after = new Schedule.After(value.text(), Schedule.When.SUCCEEDED);
    }
    if (after.job().equals(jobName)) {
      throw value.invalid("names this job itself", "Name another job, or use `every`");
    }
    return after;
  }

  private static Schedule.When when(Value value) {
    return switch (value.text()) {
      case "success", "ok" -> Schedule.When.SUCCEEDED;
      case "change" -> Schedule.When.CHANGED;
      case "failure" -> Schedule.When.FAILED;
      default -> value.choice(Schedule.When.class);
    };
  }
}
