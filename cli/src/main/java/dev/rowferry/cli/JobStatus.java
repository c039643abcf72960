package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.FeedStatus;
import dev.rowferry.agent.run.FeedStatus.Lag;
import dev.rowferry.agent.run.RunRecord;
import dev.rowferry.agent.run.Scheduler;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job in the output of {@code status}.
 *
 * @param feed null if its feed and targets were not asked, or could not be
 */
record JobStatus(
    String name,
    State state,
    @Nullable Instant lastSuccess,
    @Nullable Instant nextRun,
    long sequence,
    @Nullable FeedStatus feed,
    List<String> problems) {
  /** From best to worst. */
  enum State {
    NEW,
    PAUSED,
    OK,
    STALE,
    FAILING
  }

  static JobStatus of(RunRecord last, Instant now) {
    boolean stale = last.staleAt() != null && last.staleAt().isBefore(now);
    return new JobStatus(
        last.name(),
        last.problem() != null ? State.FAILING : stale ? State.STALE : State.OK,
        last.succeeded(),
        last.next(),
        last.sequence(),
        null,
        Stream.ofNullable(last.problem()).toList());
  }

  static JobStatus ask(Engine engine, Job job, Instant now) {
    Optional<RunRecord> last = engine.records().of(job);
    Set<String> problems = new LinkedHashSet<>();
    last.map(RunRecord::problem).ifPresent(problems::add);
    FeedStatus feed = null;
    try {
      feed = engine.status(job, RunOptions.DEFAULT);
      feed.targets().stream()
          .flatMap(lag -> Stream.ofNullable(lag.problem()))
          .forEach(problem -> problems.add(problem.publicMessage()));
    } catch (InvalidInput e) {
      throw e;
    } catch (Failure e) {
      problems.add(e.publicMessage());
    }
    State state = !problems.isEmpty() ? State.FAILING : last.isEmpty() ? State.NEW : State.OK;
    if (feed != null && feed.stale() != null) {
      problems.add(feed.stale().publicMessage());
      state = problems.size() == 1 ? State.STALE : State.FAILING;
    }
    return new JobStatus(
        job.name(),
        state,
        last.map(RunRecord::succeeded).orElse(null),
        Scheduler.due(job, last.map(RunRecord::started).orElse(null), now).orElse(null),
        feed == null ? last.map(RunRecord::sequence).orElse(0L) : feed.head(),
        feed,
        List.copyOf(problems));
  }

  Map<String, Object> json() {
    return Json.object(
        "name", name,
        "status", state,
        "last_success", lastSuccess,
        "next_run", nextRun,
        "sequence", sequence,
        "heartbeat", feed == null ? null : feed.heartbeat(),
        "targets", feed == null ? null : feed.targets().stream().map(JobStatus::json).toList(),
        "problems", problems);
  }

  private static Map<String, Object> json(Lag lag) {
    return Json.object(
        "connection", lag.target(),
        "sequence", lag.sequence(),
        "logs_behind", lag.logsBehind(),
        "waiting_since", lag.since());
  }

  static void print(List<JobStatus> jobs, PrintWriter out) {
    Table table = new Table("JOB", "STATUS", "LAST SUCCESS", "NEXT RUN", "LOG");
    for (JobStatus job : jobs) {
      table.row(
          job.name, Names.of(job.state), shown(job.lastSuccess), shown(job.nextRun), job.sequence);
    }
    table.print(out);
    for (JobStatus job : jobs) {
      if (job.feed != null) {
        print(job.feed, out);
      }
      job.problems.forEach(
          problem -> out.println("\n" + Table.printable(job.name + ": " + problem)));
    }
  }

  private static void print(FeedStatus feed, PrintWriter out) {
    if (!feed.targets().isEmpty()) {
      Table table = new Table("TARGET", "LOG", "LOGS BEHIND", "WAITING SINCE");
      feed.targets()
          .forEach(
              lag -> table.row(lag.target(), lag.sequence(), lag.logsBehind(), shown(lag.since())));
      out.println();
      table.print(out);
    }
    if (feed.heartbeat() != null) {
      out.println("\nThe feed's reader last ran at " + shown(feed.heartbeat()) + ".");
    }
  }

  private static @Nullable Instant shown(@Nullable Instant time) {
    return time == null ? null : DropSubcommand.shown(time);
  }
}
