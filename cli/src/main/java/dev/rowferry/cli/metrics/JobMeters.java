package dev.rowferry.cli.metrics;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.TableCount;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each job's meters. A label holds a job's name or a fixed word, never anything that was read. */
final class JobMeters {
  /** Prometheus keeps {@code job} for the name of the scrape. */
  static final String JOB = "job_name";

  private final MeterRegistry registry;
  private final Clock clock;
  private final Map<String, Meters> jobs = new HashMap<>();

  JobMeters(MeterRegistry registry, Clock clock) {
    this.registry = registry;
    this.clock = clock;
  }

  synchronized void count(Run run) {
    jobs.computeIfAbsent(run.getJob(), Meters::new).count(run);
  }

  /** Takes every job that there now is, with when its last good run ended, or 0. */
  synchronized void keepOnly(Map<String, Long> succeededAt) {
    jobs.forEach(
        (job, meters) -> {
          if (!succeededAt.containsKey(job)) {
            meters.all.forEach(registry::remove);
          }
        });
    jobs.keySet().retainAll(succeededAt.keySet());
    succeededAt.forEach((job, at) -> jobs.computeIfAbsent(job, Meters::new).succeededAt = at);
  }

  /** All start at 0, since Prometheus sees no increase in a series' first sample. */
  private final class Meters {
    private final List<Meter> all = new ArrayList<>();
    private final Map<Run.Outcome, Counter> runs = new EnumMap<>(Run.Outcome.class);
    private final Counter upserted;
    private final Counter deleted;
    private final Counter rejected;
    private final Counter bytes;
    private final Timer duration;
    private final long firstSeenAt = clock.millis();
    private volatile long succeededAt;

    Meters(String job) {
      for (Run.Outcome outcome :
          List.of(Run.Outcome.OK, Run.Outcome.FAILED, Run.Outcome.CANCELLED)) {
        runs.put(outcome, counter(job, "runs", "Finished runs", "outcome", Names.of(outcome)));
      }
      upserted = counter(job, "rows", "Rows that good runs changed", "change", "upserted");
      deleted = counter(job, "rows", "Rows that good runs changed", "change", "deleted");
      rejected = counter(job, "rejected.rows", "Rows that targets rejected");
      bytes = counter(job, "bytes", "Bytes of changed rows, before compression");
      duration =
          Timer.builder("rowferry.job.duration")
              .description("How long runs took")
              .tag(JOB, job)
              .register(registry);
      all.add(duration);
      all.add(
          Gauge.builder("rowferry.job.lag", this::lagSeconds)
              .description("Time since the last good run ended")
              .baseUnit("seconds")
              .tag(JOB, job)
              .register(registry));
    }

    private Counter counter(String job, String name, String description, String... tags) {
      Counter counter =
          Counter.builder("rowferry.job." + name)
              .description(description)
              .tag(JOB, job)
              .tags(tags)
              .register(registry);
      all.add(counter);
      return counter;
    }

    private double lagSeconds() {
      return Math.max(0, clock.millis() - (succeededAt == 0 ? firstSeenAt : succeededAt)) / 1000.0;
    }

    void count(Run run) {
      Counter outcome = runs.get(run.getOutcome());
      // A newer agent may report an outcome that this version does not know.
      if (outcome != null) {
        outcome.increment();
      }
      duration.record(Duration.ofMillis(run.getFinishedAt() - run.getStartedAt()));
      bytes.increment((double) run.getBytes());
      for (TableCount table : run.getTablesList()) {
        upserted.increment((double) table.getUpserted());
        deleted.increment((double) table.getDeleted());
        rejected.increment((double) table.getRejected());
      }
    }
  }
}
