package dev.rowferry.cli;

import dev.rowferry.agent.link.Agent;
import dev.rowferry.cli.metrics.Monitor;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Invitation;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.ConnectionFacts;
import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Role;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "agent",
    description = "Start an agent here, or invite, list and revoke the controller's agents.",
    subcommands = {
      AgentCommand.Start.class,
      AgentCommand.Invite.class,
      AgentCommand.ListAll.class,
      AgentCommand.Revoke.class
    })
final class AgentCommand {
  @Command(name = "start", description = "Run the jobs that the controller assigns, until stopped.")
  static final class Start extends Subcommand {
    private static final long HEAP_PER_RUN = 112L << 20;

    @Option(
        names = "--join",
        paramLabel = "INVITATION",
        description = "Needed the first time. Default: $ROWFERRY_JOIN.")
    @Nullable String join;

    @Option(
        names = "--controller",
        paramLabel = "HOST:PORT",
        description = "The controller's new address, if it has moved. It is remembered.")
    @Nullable String moved;

    @Option(
        names = "--parallel",
        paramLabel = "N",
        description = "How many jobs may run at once. Default: as many as the heap allows.")
    int parallel = (int) Math.max(1, Runtime.getRuntime().maxMemory() / HEAP_PER_RUN);

    @Mixin MetricsOption metrics;

    @Override
    ExitCode run() throws InterruptedException {
      if (parallel < 1) {
        throw new InvalidInput("--parallel must be 1 or more", "Raise it, or leave it out");
      }
      Logging.asService();
      if (moved != null) {
        Credential.load(invocation().home(), Credential.Kind.AGENT, Clock.systemUTC())
            .at(Address.parse(moved))
            .save(invocation().home());
      }
      String line =
          join != null
              ? join
              : FleetCommand.orNull(invocation().environment().getOrDefault("ROWFERRY_JOIN", ""));
      try (Monitor monitor = metrics.open();
          Agent agent =
              Agent.start(
                  invocation().home(),
                  line == null ? null : Invitation.parse(line),
                  new AgentWork(invocation()),
                  Root.versionNumber(),
                  parallel,
                  Clock.systemUTC());
          OnShutdown stop = new OnShutdown(agent::close)) {
        monitor.watch(agent, invocation().home());
        agent.await();
      }
      return ExitCode.DONE;
    }
  }

  @Command(name = "invite", description = "Print an invitation for `rowferry agent start --join`.")
  static final class Invite extends FleetCommand {
    @Parameters(paramLabel = "NAME")
    String name;

    @Option(
        names = "--pool",
        paramLabel = "POOL",
        description = "A job that names the pool runs on one of its members.")
    String pool = "";

    @Option(
        names = "--uses",
        paramLabel = "N",
        description = "Let this many members join the pool, as NAME-1, NAME-2 and so on.")
    int uses = 1;

    @Option(names = "--expires", paramLabel = "TIME", description = "Default: ${DEFAULT-VALUE}.")
    String expires = "1d";

    @Override
    ExitCode run() {
      return invite(
          InviteRequest.newBuilder().setName(name).setRole(Role.AGENT).setPool(pool).setUses(uses),
          expires,
          "agent start --join");
    }
  }

  @Command(name = "list", description = "List agents with their states, keys and connections.")
  static final class ListAll extends FleetCommand {
    @Override
    ExitCode run() {
      return report(
          "agents",
          ask(admin -> admin.listAgents(Nothing.getDefaultInstance())).getAgentsList().stream()
              .map(ListAll::summary)
              .toList(),
          "name",
          "pool",
          "state",
          "version",
          "jobs",
          "connections",
          "key");
    }

    private static Map<String, Object> summary(AgentView agent) {
      Inventory inventory = agent.getInventory();
      return Json.object(
          "name",
          agent.getMember().getName(),
          "pool",
          orNull(agent.getMember().getPool()),
          "state",
          agent.getState(),
          "version",
          orNull(inventory.getVersion()),
          "jobs",
          agent.getJobs(),
          "connections",
          inventory.getConnectionsList().stream().map(ConnectionFacts::getName).toList(),
          "key",
          orNull(inventory.getPublicKey()));
    }
  }

  @Command(
      name = "revoke",
      description = "Shut an agent out at once. It stops its jobs when it hears.")
  static final class Revoke extends FleetCommand {
    @Parameters(paramLabel = "NAME")
    String name;

    @Override
    ExitCode run() {
      ask(admin -> admin.revokeAgent(named(name)));
      return confirm(name, "revoked");
    }
  }
}
