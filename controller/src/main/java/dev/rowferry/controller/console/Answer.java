package dev.rowferry.controller.console;

import static java.util.stream.Collectors.joining;

import dev.rowferry.controller.Services;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Output;
import java.util.List;

/** What a short command prints on an agent. */
final class Answer {
  private Answer() {}

  /** Its standard output. A command that fails throws what it said. */
  static String to(Command.Builder command, Services services, Member caller) {
    Gathered<Output> gathered = new Gathered<>();
    services.commands().execute(caller, command.build(), gathered);
    List<Output> outputs = gathered.await();
    if (outputs.stream().anyMatch(output -> output.getExitCode() != 0)) {
      String said = outputs.stream().map(Output::getErr).collect(joining()).strip();
      throw new Failure("The agent could not do it", said.replaceAll("^error: |\\.$", ""));
    }
    return outputs.stream().map(Output::getOut).collect(joining());
  }
}
