package dev.rowferry.cli;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.AdminGrpc;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.Output;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.Iterator;
import java.util.function.Function;

/** Calls the controller that a home is logged in to. */
final class ControllerCalls {
  private ControllerCalls() {}

  static <T> T call(Home home, Function<Dial, T> calls) {
    Credential login = Credential.load(home, Credential.Kind.USER, Clock.systemUTC());
    try (Dial dial = Dial.as(login, home.environment())) {
      login.renewIfDue(dial, home, Clock.systemUTC());
      return dial.call(calls);
    }
  }

  /** Runs a command on an agent, prints its output as it comes, and returns its exit code. */
  static int execute(Command command, Invocation invocation) {
    return call(
        invocation.home(),
        dial -> {
          // No deadline, since a run may take hours. Pings notice a dead controller.
          Iterator<Output> outputs = AdminGrpc.newBlockingStub(dial.channel()).execute(command);
          while (outputs.hasNext()) {
            Output output = outputs.next();
            if (output.hasExitCode()) {
              return output.getExitCode();
            }
            PrintWriter stream = output.hasOut() ? invocation.out() : invocation.err();
            // Text from another machine must not steer this terminal.
            stream.print(
                (output.getOut() + output.getErr()).replaceAll("[\\p{Cc}&&[^\\n\\t]]", ""));
            stream.flush();
          }
          throw new Failure("The agent ended the command without a result", "Look at its log");
        });
  }
}
