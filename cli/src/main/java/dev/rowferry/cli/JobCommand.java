package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import java.nio.file.Path;
import java.time.Clock;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that works on one job. */
abstract class JobCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "JOB", description = "A job file.")
  String job;

  @Mixin JsonOption json;

  abstract ExitCode run(Job job, Engine engine) throws Exception;

  @Override
  final ExitCode run() throws Exception {
    Job parsed = job();
    try (Engine engine = engine()) {
      return run(parsed, engine);
    }
  }

  private Job job() {
    return JobParser.parse(invocation().resolve(Path.of(job)));
  }

  private Engine engine() {
    return new Engine(invocation().home(), Clock.systemUTC());
  }
}
