package dev.rowferry.controller.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.job.Durations;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Schedule;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.Run;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** What the controller takes from a job's text. */
final class Definitions {
  private Definitions() {}

  static Definition.Builder of(Job job, String text) {
    Definition.Builder definition =
        Definition.newBuilder()
            .setName(job.name())
            .setText(text)
            .setDescription(requireNonNullElse(job.description(), ""))
            .setRunsOn(requireNonNull(job.agent()))
            .addAllTargets(job.targets().stream().map(TargetSpec::connection).toList());
    if (job.source() != null) {
      definition.setSource(job.source().connection());
    }
    if (job.publish() != null) {
      definition.setDrop(job.publish().drop()).setFeed(job.publish().feed());
    }
    if (job.subscribe() != null) {
      definition.setDrop(job.subscribe().drop()).setFeed(job.subscribe().feed());
    }
    if (job.schedule() instanceof Schedule.After after) {
      definition
          .setAfterJob(after.job())
          .setAfterWhen(Names.of(after.when()))
          .setSchedule("after " + after.job() + " " + Names.of(after.when()));
    } else if (job.schedule() instanceof Schedule.Every every) {
      definition.setSchedule("every " + Durations.format(every.interval()));
    } else if (job.schedule() instanceof Schedule.Cron cron) {
      definition.setSchedule(
          cron.expression() + " " + (cron.zone().equals(ZoneOffset.UTC) ? "UTC" : cron.zone()));
    } else {
      definition.setSchedule(job.kind() == Job.Kind.WRITER ? "follows its feed" : "on demand");
    }
    return definition;
  }

  static Set<String> connections(Definition definition) {
    Set<String> names = new HashSet<>(definition.getTargetsList());
    names.add(definition.getSource());
    names.add(definition.getDrop());
    names.remove("");
    return names;
  }

  /** Whether the job is to run after this finished run. */
  static boolean follows(Definition definition, Run run) {
    if (!definition.getAfterJob().equals(run.getJob())) {
      return false;
    }
    return switch (Schedule.When.valueOf(definition.getAfterWhen().toUpperCase(Locale.ROOT))) {
      case SUCCEEDED -> run.getOutcome() == Run.Outcome.OK;
      case CHANGED -> run.getOutcome() == Run.Outcome.OK && run.getChanged();
      case FAILED -> run.getOutcome() == Run.Outcome.FAILED;
    };
  }
}
