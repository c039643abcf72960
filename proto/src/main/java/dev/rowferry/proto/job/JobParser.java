package dev.rowferry.proto.job;

import dev.rowferry.proto.connection.ConnectionParser;
import dev.rowferry.proto.connection.Grants;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.yaml.Fields;
import dev.rowferry.proto.yaml.Value;
import dev.rowferry.proto.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads job files. Every refusal is an {@link InvalidInput} that cites the line. */
public final class JobParser {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}._ -]{0,99}");
  private static final Pattern FEED = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
  private static final int MAX_RETRIES = 100;
  private static final String KINDS =
      "A direct job has `source` and `targets`, a reader `source` and `publish`, a writer `subscribe` and `targets`";

  private JobParser() {}

  /** A job that runs here. */
  public static Job parse(Path file) {
    return job(
        root(Yaml.read(file), file.toString()), file.toString(), file.toAbsolutePath().getParent());
  }

  /** A job that runs here, as if from a file of this name in the working folder. */
  public static Job parse(String text, String fileName) {
    return job(root(text, fileName), fileName, null);
  }

  /** A job that passes through a controller, and so may use nothing but an agent's connections. */
  public static Job parseRemote(String text, String fileName) {
    Value root = root(text, fileName);
    Fields fields = root.fields(JobKeys.JOB);
    if (fields.has("connections")) {
      throw fields
          .require("connections")
          .invalid(
              "is not allowed in a job for the controller, which holds no secrets",
              "Move the block to connections.yaml on the agent's machine");
    }
    root.scalars()
        .filter(value -> ConnectionParser.hasVariable(value.literal()))
        .findFirst()
        .ifPresent(
            value -> {
              throw value.invalid(
                  "holds `${...}`, but a job for the controller reads no environment variable",
                  "Write the value out, or put it in a connection on the agent's machine");
            });
    if (!fields.has("agent")) {
      throw root.invalid("lacks `agent`", "Name the agent or pool that is to run the job");
    }
    return job(root, fileName, null);
  }

  private static Value root(String text, String file) {
    return Yaml.parse(text, file).orElseThrow(() -> new InvalidInput(file + " is empty", KINDS));
  }

  private static Job job(Value root, String file, @Nullable Path folder) {
    Fields job = root.fields(JobKeys.JOB);
    job.exclude("source", "subscribe");
    job.exclude("publish", "subscribe", "targets");
    if (!job.has("source") && !job.has("subscribe")) {
      throw root.invalid("has neither `source` nor `subscribe`", KINDS);
    }
    if (!job.has("targets") && !job.has("publish")) {
      throw root.invalid("has neither `targets` nor `publish`", KINDS);
    }
    String name = job.get("name").map(JobParser::name).orElseGet(() -> nameOfFile(file));
    Path baseDir = folder == null ? Path.of("").toAbsolutePath() : folder;
    return new Job(
        name,
        job.text("description"),
        ScheduleParser.schedule(job, name),
        job.get("retries", value -> (int) value.count(0, MAX_RETRIES), Job.DEFAULT_RETRIES),
        job.text("agent"),
        job.texts("notify"),
        job.orNull("source", SourceParser::source),
        job.orNull("publish", JobParser::publish),
        job.orNull("subscribe", JobParser::subscribe),
        job.get("targets", TargetParser::targets, List.of()),
        job.get(
            "connections",
            value -> ConnectionParser.definitions(value, baseDir, Grants.WRITABLE),
            Map.of()),
        folder);
  }

  private static String name(Value value) {
    if (!NAME.matcher(value.text()).matches()) {
      throw value.invalid(
          "is not a usable name",
          "Use up to 100 letters, digits, spaces, dots, hyphens and underscores, beginning with a letter or digit");
    }
    return value.text();
  }

  private static String nameOfFile(String file) {
    String name =
        file.replaceFirst("(?s).*[/\\\\]", "")
            .replaceFirst("(?i)\\.(ya?ml|json)$", "")
            .replaceAll("[^\\p{L}\\p{M}\\p{N}._ -]", "-")
            .strip();
    if (!NAME.matcher(name).matches()) {
      throw new InvalidInput(file + " does not give a usable job name", "Add a `name` to it");
    }
    return name;
  }

  private static Publish publish(Value value) {
    Fields publish = value.fields(JobKeys.PUBLISH);
    return new Publish(
        publish.require("drop").text(),
        feed(publish),
        publish.orNull("keep", ScheduleParser::positiveDuration));
  }

  private static Subscribe subscribe(Value value) {
    Fields subscribe = value.fields(JobKeys.SUBSCRIBE);
    return new Subscribe(
        subscribe.require("drop").text(),
        feed(subscribe),
        subscribe.orNull("stale_after", ScheduleParser::positiveDuration),
        subscribe.text("id"));
  }

  private static String feed(Fields fields) {
    Value feed = fields.require("feed");
    if (!FEED.matcher(feed.text()).matches()) {
      throw feed.invalid(
          "is not a usable name",
          "Use up to 100 ASCII letters, digits, dots, hyphens and underscores, beginning with a letter or digit");
    }
    return feed.text();
  }
}
