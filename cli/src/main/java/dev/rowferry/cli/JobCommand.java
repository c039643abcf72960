package dev.rowferry.cli;

import dev.rowferry.agent.link.AssignedJob;
import dev.rowferry.agent.run.Engine;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that works on one job. */
abstract class JobCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      description = "A job file, or the name of a job on the controller.")
  String job;

  @Mixin JsonOption json;

  abstract ExitCode run(Job job, Engine engine) throws Exception;

  @Override
  final ExitCode run() throws Exception {
    Job parsed = job(job, invocation());
    try (Engine engine = engine()) {
      Optional.ofNullable(invocation().order())
          .ifPresent(order -> order.report().abortBy(engine::close));
      return run(parsed, engine);
    }
  }

  @Override
  final Optional<Remote> remote() {
    return Remote.ofJob(job, invocation());
  }

  static Job job(String argument, Invocation invocation) {
    return invocation
        .assigned()
        .map(AssignedJob::job)
        .orElseGet(() -> JobParser.parse(invocation.resolve(Path.of(argument))));
  }

  private Engine engine() {
    return new Engine(invocation().home(), Clock.systemUTC());
  }
}
