package dev.rowferry.cli;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Invitation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "login", description = "Log this home in to a controller.")
final class LoginCommand extends FleetCommand {
  @Parameters(paramLabel = "INVITATION", description = "What `rowferry user invite` printed.")
  String invitation;

  @Override
  ExitCode run() {
    Home home = invocation().home();
    Credential login =
        Credential.join(Invitation.parse(invitation), Credential.Kind.USER, home.environment())
            .save(home);
    return confirm(
        login.member().getName(),
        "is logged in to " + login.address() + " as " + Names.of(login.member().getRole()));
  }
}
