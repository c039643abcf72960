package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.proto.failure.InvalidInput;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description =
        "Show last successes, next runs and lag. Exits 1 if anything is failing or stale.")
final class StatusCommand extends Subcommand {
  @Mixin JsonOption json;

  @Parameters(
      arity = "0..1",
      paramLabel = "JOB",
      description =
          "Also ask this job's feed and targets. Default: every job that has run in this home, and those of its controller.")
  @Nullable String job;

  @Option(
      names = "--forget",
      paramLabel = "NAME",
      description = "Take a job that no longer runs off the list.")
  @Nullable String forgotten;

  @Override
  ExitCode run() {
    Clock clock = Clock.systemUTC();
    List<JobStatus> jobs;
    try (Engine engine = new Engine(invocation().home(), clock)) {
      if (forgotten != null && !engine.records().forget(forgotten)) {
        throw new InvalidInput(
            "No job named " + forgotten + " has run in this home", "See `rowferry status`");
      }
      jobs =
          job == null
              ? everyJob(engine, clock.instant())
              : List.of(JobStatus.ask(engine, JobCommand.job(job, invocation()), clock.instant()));
    }
    JobStatus.State worst =
        jobs.stream()
            .map(JobStatus::state)
            .max(Comparator.naturalOrder())
            .orElse(JobStatus.State.OK);
    if (json.wanted) {
      out()
          .println(
              Json.text(
                  Json.object(
                      "status", worst, "jobs", jobs.stream().map(JobStatus::json).toList())));
    } else if (jobs.isEmpty()) {
      out().println("No job has run in this home.");
    } else {
      JobStatus.print(jobs, out());
    }
    return worst.compareTo(JobStatus.State.OK) > 0 ? ExitCode.FAILED : ExitCode.DONE;
  }

  private List<JobStatus> everyJob(Engine engine, Instant now) {
    List<JobStatus> jobs = new ArrayList<>();
    engine.records().all().forEach(last -> jobs.add(JobStatus.of(last, now)));
    if (Remote.isLoggedIn(invocation())) {
      jobs.addAll(ControllerStatus.jobs(invocation().home()));
    }
    return jobs;
  }

  @Override
  Optional<Remote> remote() {
    return job == null ? Optional.empty() : Remote.ofJob(job, invocation());
  }
}
