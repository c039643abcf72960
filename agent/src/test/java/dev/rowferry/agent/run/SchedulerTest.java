package dev.rowferry.agent.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Scheduler.Outcome;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class SchedulerTest {
  private static final Instant NOW = Instant.parse("2024-03-09T12:00:00Z");
  private static final Clock STOPPED = Clock.fixed(NOW, ZoneOffset.UTC);

  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private final BlockingQueue<Outcome> endings = new LinkedBlockingQueue<>();

  private static Job job(String name, String schedule) {
    return JobParser.parse("source: a\ntargets: b\n" + schedule, name + ".yaml");
  }

  private Scheduler scheduler(Clock clock, int parallel, Instant lastStart) {
    return new Scheduler(
        clock, parallel, Duration.ofMillis(50), job -> Optional.ofNullable(lastStart), this::run);
  }

  private Outcome run(Job job) {
    events.add(job.name());
    try {
      return endings.take();
    } catch (InterruptedException e) {
      events.add("interrupted");
      return Outcome.FAILED;
    }
  }

  private void expect(String event) throws InterruptedException {
    assertThat(events.poll(10, SECONDS)).isEqualTo(event);
  }

  private void expectQuiet() throws InterruptedException {
    assertThat(events.poll(100, MILLISECONDS)).isNull();
  }

  @Test
  void aNewJobRunsAtOnceAndThenKeepsToItsZoneAcrossDaylightSaving() throws Exception {
    try (Scheduler scheduler = scheduler(STOPPED, 4, null)) {
      scheduler.put(job("nightly", "schedule: '30 2 * * *'\ntimezone: America/New_York"));

      expect("nightly");
      assertThat(scheduler.nextRun("nightly")).contains(Instant.parse("2024-03-10T07:00:00Z"));
    }
  }

  @Test
  void aWeekOfMissedRunsHappensOnce() throws Exception {
    try (Scheduler scheduler = scheduler(STOPPED, 4, NOW.minus(Duration.ofDays(7)))) {
      scheduler.put(job("hourly", "every: 1h"));

      expect("hourly");
      endings.add(Outcome.CHANGED);
      expectQuiet();
      assertThat(scheduler.nextRun("hourly")).contains(NOW.plusSeconds(3600));
    }
  }

  @Test
  void aRestartDoesNotRunAJobThatIsNotDue() throws Exception {
    try (Scheduler scheduler = scheduler(STOPPED, 4, NOW.minusSeconds(60))) {
      scheduler.put(job("hourly", "every: 1h"));
      scheduler.put(job("manual", ""));

      expectQuiet();
      assertThat(scheduler.nextRun("manual")).isEmpty();
    }
  }

  @Test
  void aJobGoesOnAfterAFailure() throws Exception {
    try (Scheduler scheduler = scheduler(Clock.systemUTC(), 4, null)) {
      scheduler.put(job("often", "every: 1s"));

      expect("often");
      endings.add(Outcome.FAILED);
      expect("often");
    }
  }

  @Test
  void runsOfOneJobNeverOverlap() throws Exception {
    try (Scheduler scheduler = scheduler(STOPPED, 4, null)) {
      scheduler.exclusively(
          "slow",
          () -> {
            scheduler.put(job("slow", "every: 1h"));
            return events.add("by hand");
          });
      expect("by hand");
      expect("slow");

      scheduler.trigger("slow");
      scheduler.trigger("slow");
      expectQuiet();
      endings.addAll(List.of(Outcome.CHANGED, Outcome.CHANGED));
      expect("slow");
      expectQuiet();
    }
  }

  @Test
  void aJobWaitsForAFreePlace() throws Exception {
    try (Scheduler scheduler = scheduler(STOPPED, 1, null)) {
      scheduler.put(job("first", "every: 1h"));
      expect("first");
      scheduler.put(job("second", "every: 1h"));
      expectQuiet();

      endings.add(Outcome.CHANGED);
      expect("second");
    }
  }

  @Test
  void aFollowerRunsOnlyAfterTheEndingThatItNames() throws Exception {
    try (Scheduler scheduler = scheduler(STOPPED, 4, null)) {
      scheduler.put(job("report", "after: {job: load, when: changed}"));
      scheduler.put(job("load", "every: 1h"));
      expect("load");
      endings.add(Outcome.UNCHANGED);
      expectQuiet();

      scheduler.trigger("load");
      expect("load");
      endings.add(Outcome.CHANGED);
      expect("report");
    }
  }

  @Test
  void closingInterruptsARunThatOutlastsTheGrace() throws Exception {
    try (Scheduler scheduler = scheduler(STOPPED, 4, null)) {
      scheduler.put(job("slow", "every: 1h"));
      expect("slow");
    }

    assertThat(events).containsExactly("interrupted");
  }

  @Test
  void aWriterWithoutASchedulePollsEveryHalfMinute() {
    Job writer = JobParser.parse("subscribe: {drop: d, feed: f}\ntargets: b", "w.yaml");

    assertThat(Scheduler.due(writer, NOW, NOW)).contains(NOW.plusSeconds(30));
  }

  @Test
  void onlyPassingFaultsAreRetriedAndThePausesDouble() {
    assertThat(pausesBefore(new PassingFault("Lost", "Retry"))).containsExactly(1L, 2L, 4L);
    assertThat(pausesBefore(new Failure("Wrong", "Mend it"))).isEmpty();
  }

  private static List<Long> pausesBefore(Failure failure) {
    List<Long> pauses = new ArrayList<>();
    Supplier<String> failing =
        () -> {
          throw failure;
        };
    assertThatThrownBy(
            () ->
                new Retries(Duration.ofMillis(1))
                    .call(3, (fault, pause) -> pauses.add(pause.toMillis()), failing))
        .isSameAs(failure);
    return pauses;
  }
}
