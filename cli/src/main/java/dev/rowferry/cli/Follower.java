package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.Scheduler;
import dev.rowferry.agent.run.Scheduler.Outcome;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;

/** Keeps one job to its schedule, through any failure, until the process is told to end. */
final class Follower {
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final WatchedRun watched;
  private final Engine engine;
  private final BlockingQueue<InvalidInput> wrongJob = new LinkedBlockingQueue<>();
  private volatile RunOptions options;
  private volatile boolean hasRun;

  /** The options hold until a run succeeds with them. */
  Follower(WatchedRun watched, Engine engine, RunOptions options) {
    this.watched = watched;
    this.engine = engine;
    this.options = options;
  }

  ExitCode follow(Job job) throws InterruptedException {
    if (options.has(RunOptions.Flag.DRY_RUN)) {
      throw new InvalidInput("--follow cannot be a dry run", "Leave out one of the two");
    }
    if (Scheduler.due(job, null, Instant.EPOCH).isEmpty()) {
      throw new InvalidInput(
          "The job " + job.name() + " has no times of its own to follow",
          "Give it `schedule` or `every`; a job with `after` runs under a controller");
    }
    Logging.asService();
    boolean atOnce = job.schedule() == null || !options.flags().isEmpty();
    Function<Job, Optional<Instant>> lastStart =
        atOnce ? unused -> Optional.empty() : engine.records()::lastStart;
    Clock clock = Clock.systemUTC();
    Instant now = clock.instant();
    Instant first = Scheduler.due(job, lastStart.apply(job).orElse(null), now).orElse(now);
    try (Scheduler scheduler = new Scheduler(clock, 1, GRACE, lastStart, this::run);
        OnShutdown unused = new OnShutdown(() -> stop(scheduler))) {
      say(
          "Following "
              + job.name()
              + "; its next run is "
              + (first.isAfter(now) ? "at " + first : "now"));
      scheduler.put(job);
      throw wrongJob.take();
    }
  }

  private Outcome run(Job job) {
    boolean first = !hasRun;
    hasRun = true;
    try {
      watched.run(engine, job, options);
      options = RunOptions.DEFAULT;
      return Outcome.CHANGED;
    } catch (RuntimeException e) {
      if (first && e instanceof InvalidInput wrong) {
        wrongJob.add(wrong);
      } else {
        report(Failures.explain(e), e);
      }
      return Outcome.FAILED;
    }
  }

  private void report(Failure failure, Throwable thrown) {
    Logging.failure(failure, thrown);
    if (watched.json().wanted) {
      watched.invocation().out().println(Json.text(Failures.json(failure)));
    }
  }

  // Left to itself, Java would exit with 128 and the signal's number, which reads as a crash.
  private static void stop(Scheduler scheduler) {
    scheduler.close();
    say("Stopped");
    Runtime.getRuntime().halt(ExitCode.DONE.number());
  }

  private static void say(String text) {
    Logging.log(Logging.Severity.INFO, "rowferry", text + ".", null);
  }
}
