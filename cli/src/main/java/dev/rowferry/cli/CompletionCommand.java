package dev.rowferry.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print the completion script for bash and zsh.",
    footer = {"", "Example:", "  source <(rowferry completion)"})
final class CompletionCommand extends Subcommand {
  @Override
  ExitCode run() {
    out()
        .print(
            AutoComplete.bash("rowferry", Commands.parser(new Root(invocation()), name -> true)));
    return ExitCode.DONE;
  }
}
