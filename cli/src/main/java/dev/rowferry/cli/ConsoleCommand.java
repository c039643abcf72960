package dev.rowferry.cli;

import dev.rowferry.proto.wire.ConsoleLink;
import dev.rowferry.proto.wire.Nothing;
import java.time.Duration;
import picocli.CommandLine.Command;

@Command(name = "console", description = "Print a one-time link to the controller's web console.")
final class ConsoleCommand extends FleetCommand {
  @Override
  ExitCode run() {
    ConsoleLink link = ask(admin -> admin.openConsole(Nothing.getDefaultInstance()));
    out()
        .println(
            json.wanted
                ? Json.text(Json.object("link", link.getUrl()))
                : Table.printable(link.getUrl()));
    err()
        .println(
            "It logs one browser in as you, within "
                + Duration.ofMillis(link.getValidMillis()).toMinutes()
                + " minutes.");
    if (!link.getAuthoritySha256().isEmpty()) {
      err()
          .println(
              "The certificate's issuer must have the SHA-256 fingerprint "
                  + Table.printable(link.getAuthoritySha256())
                  + ".");
    }
    return ExitCode.DONE;
  }
}
