package dev.rowferry.cli;

import dev.rowferry.cli.metrics.Monitor;
import dev.rowferry.controller.Controller;
import dev.rowferry.proto.enrol.Address;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "controller",
    description = "Start a controller for a fleet of agents, or back it up.",
    subcommands = {ControllerCommand.Start.class, ControllerCommand.Backup.class})
final class ControllerCommand {
  @Command(name = "start", description = "Serve until stopped, and log this home in as admin.")
  static final class Start extends Subcommand {
    @Option(
        names = "--listen",
        paramLabel = "HOST:PORT",
        description = "Default: ${DEFAULT-VALUE}. Use 0.0.0.0 for every address.")
    String listen = "127.0.0.1:7433";

    @Option(
        names = "--advertise",
        paramLabel = "HOST:PORT",
        description = "The address in invitations, if agents reach it by another.")
    @Nullable String advertise;

    @Option(
        names = "--store",
        paramLabel = "URL",
        description =
            "A postgresql:// database, in place of SQLite in the home folder. Default: $ROWFERRY_STORE.")
    @Nullable String store;

    @Option(
        names = "--console",
        paramLabel = "HOST:PORT",
        description =
            "The web console, with TLS unless on loopback. Default: a free loopback port.")
    @Nullable String console;

    @Mixin MetricsOption metrics;

    @Override
    ExitCode run() throws InterruptedException {
      Logging.asService();
      String storeUrl =
          store != null
              ? store
              : FleetCommand.orNull(invocation().environment().getOrDefault("ROWFERRY_STORE", ""));
      Controller.Settings settings =
          new Controller.Settings(
              Address.parse(listen),
              advertise == null ? null : Address.parse(advertise),
              storeUrl,
              console == null ? null : Address.parse(console));
      try (Monitor monitor = metrics.open();
          Controller controller =
              Controller.start(invocation().home(), settings, Clock.systemUTC());
          OnShutdown stop = new OnShutdown(controller::close)) {
        monitor.watch(controller);
        LoggerFactory.getLogger(Start.class)
            .info(
                "The controller is listening on {}, and invitations carry {}",
                new Address(settings.listen().host(), controller.address().port()),
                controller.advertised());
        controller.await();
      }
      return ExitCode.DONE;
    }
  }

  @Command(
      name = "backup",
      description = "Copy this home's store, with its certificate authority, while it runs.")
  static final class Backup extends FleetCommand {
    @Parameters(
        paramLabel = "FILE",
        arity = "0..1",
        description = "A new file. Default: one named after the time.")
    @Nullable Path file;

    @Override
    ExitCode run() {
      Path copy =
          invocation()
              .resolve(
                  file != null
                      ? file
                      : Path.of(
                          "controller-"
                              + String.valueOf(time(System.currentTimeMillis())).replace(":", "")
                              + ".db"));
      Controller.backUp(invocation().home(), copy);
      return confirm(copy.toString(), "written");
    }
  }
}
