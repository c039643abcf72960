package dev.rowferry.cli;

import dev.rowferry.agent.link.Work;
import dev.rowferry.agent.run.Notifier;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.log.StaleFeed;
import java.time.Clock;
import java.util.function.Function;

/** Tells a job's webhooks, and on an agent the controller, how a run ended. */
final class RunObservers {
  private RunObservers() {}

  /** Does the run, at the epoch of its assignment if it has one. */
  static RunReport around(
      Invocation invocation, Job job, RunOptions options, Function<RunOptions, RunReport> run) {
    RunOptions assigned =
        invocation.assigned().map(held -> options.atEpoch(held.epoch())).orElse(options);
    if (options.has(RunOptions.Flag.DRY_RUN)) {
      return run.apply(assigned);
    }
    RunReport report;
    try {
      report = run.apply(assigned);
    } catch (RuntimeException e) {
      // An interrupt is somebody's own request to stop, and no news.
      if (!job.webhooks().isEmpty() && !Thread.currentThread().isInterrupted()) {
        Failure failure = Failures.explain(e);
        notifier(invocation)
            .ran(
                job,
                failure instanceof StaleFeed ? Notifier.Event.STALE : Notifier.Event.FAILURE,
                failure);
      }
      throw e;
    }
    if (!job.webhooks().isEmpty()) {
      notifier(invocation).ran(job, Notifier.Event.RECOVERY, null);
    }
    Work.Order order = invocation.order();
    if (order != null) {
      order.report().succeeded(report);
    }
    return report;
  }

  private static Notifier notifier(Invocation invocation) {
    return new Notifier(invocation.home(), Clock.systemUTC());
  }
}
