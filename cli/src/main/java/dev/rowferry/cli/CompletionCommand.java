package dev.rowferry.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "completion",
    description = "Print the completion script for bash and zsh.",
    footer = {"", "Example:", "  source <(rowferry completion)"})
final class CompletionCommand extends Subcommand {
  @Option(
      names = "--jobs",
      description = "Print the JSON Schema with which an editor completes and checks job files.")
  boolean jobs;

  @Override
  ExitCode run() {
    out()
        .println(
            jobs
                ? Json.text(JobSchema.schema())
                : AutoComplete.bash(
                    "rowferry", Commands.parser(new Root(invocation()), name -> true)));
    return ExitCode.DONE;
  }
}
