package dev.rowferry.controller.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.rowferry.controller.member.Access;
import dev.rowferry.controller.store.Audit;
import dev.rowferry.controller.store.Store;
import dev.rowferry.proto.enrol.RemoteCommand;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.CommandOutput;
import dev.rowferry.proto.wire.Dispatch;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Output;
import dev.rowferry.proto.wire.Role;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Relays users' commands to agents, and their output back. None of the output is kept. */
public final class Commands {
  private static final int MOST_OPEN_PER_AGENT = 64;

  private final Fleet fleet;
  private final Access access;
  private final Audit audit;
  private final Map<String, Map<String, Outlet<Output>>> openByAgent = new HashMap<>();

  public Commands(Fleet fleet, Store store, Access access, Clock clock) {
    this.fleet = fleet;
    this.access = access;
    this.audit = new Audit(store, clock);
  }

  /** Returns once the command is on its way. It goes on even if the caller stops listening. */
  public void execute(Member caller, Command command, Outlet<Output> outlet) {
    RemoteCommand kind = RemoteCommand.of(command);
    access.require(caller, kind.requiredRole(command));
    synchronized (fleet) {
      // The agent must have the job's newest version before it is told to run it.
      fleet.settle();
      AgentEntry agent =
          kind.isAboutJob() && command.getDraft().isEmpty()
              ? holder(fleet.job(command.getSubject()))
              : agentFor(command);
      Outlet<Down> link = link(agent);
      Map<String, Outlet<Output>> open =
          openByAgent.computeIfAbsent(agent.member.getId(), id -> new HashMap<>());
      if (open.size() >= MOST_OPEN_PER_AGENT) {
        throw new PassingFault(
            "The agent "
                + agent.member.getName()
                + " is busy with "
                + MOST_OPEN_PER_AGENT
                + " commands",
            "Wait for some of them to finish");
      }
      if (kind != RemoteCommand.STATUS) {
        audit.add(
            caller.getName(),
            kind.verb(),
            command.getSubject(),
            (String.join(" ", command.getOptionsList())
                    + (command.getDraft().isEmpty() ? "" : " unsaved")
                    + " on "
                    + agent.member.getName())
                .strip());
      }
      String id = UUID.randomUUID().toString();
      open.put(id, outlet);
      link.send(
          Down.newBuilder()
              .setDispatch(
                  Dispatch.newBuilder().setId(id).setCommand(command).setUser(caller.getName()))
              .build());
    }
  }

  /** Asks the job's agent to stop its current run, which loses nothing. */
  public void cancel(Member caller, String name) {
    access.require(caller, Role.OPERATOR);
    synchronized (fleet) {
      JobEntry job = fleet.job(name);
      Outlet<Down> link = link(holder(job));
      if (job.current == null) {
        throw new Failure(
            "The job `" + name + "` is not running",
            "To stop its schedule, use `rowferry job pause`");
      }
      audit.add(caller.getName(), "cancel", name, "");
      link.send(Down.newBuilder().setCancel(name).build());
    }
  }

  private AgentEntry holder(JobEntry job) {
    AgentEntry holder = fleet.holder(job);
    if (holder == null) {
      throw new Failure(
          "The job `"
              + job.stored.name()
              + "` has no agent: none that is called "
              + job.definition().getRunsOn()
              + ", or is in such a pool, is connected",
          "Start that agent, or change the job's `agent`");
    }
    return holder;
  }

  /** The agent or pool member that the command names, or else the one that has its connection. */
  private AgentEntry agentFor(Command command) {
    if (!command.getAgent().isEmpty()) {
      return fleet.candidates(command.getAgent()).stream()
          .max(Comparator.comparing(agent -> agent.link != null))
          .orElseGet(() -> fleet.agent(command.getAgent()));
    }
    List<AgentEntry> having =
        fleet.agents().stream()
            .filter(
                agent ->
                    !agent.isRevoked()
                        && agent.inventory.getConnectionsList().stream()
                            .anyMatch(facts -> facts.getName().equals(command.getSubject())))
            .toList();
    if (having.size() != 1) {
      throw new InvalidInput(
          (having.isEmpty()
                  ? "Neither this home nor any agent has"
                  : having.size() + " agents have")
              + " a connection named `"
              + command.getSubject()
              + "`",
          "See `rowferry agent list`, and name one with --agent");
    }
    return having.get(0);
  }

  private static Outlet<Down> link(AgentEntry agent) {
    if (agent.link == null) {
      throw new PassingFault(
          "The agent " + agent.member.getName() + " is not connected to the controller",
          "Check that it runs, and look at its log");
    }
    return agent.link;
  }

  /** An agent can answer only the commands that were sent to it. */
  void output(AgentEntry agent, CommandOutput message) {
    Map<String, Outlet<Output>> open = openByAgent.get(agent.member.getId());
    Outlet<Output> outlet = open == null ? null : open.get(message.getId());
    if (open != null && outlet != null) {
      outlet.send(message.getOutput());
      if (message.getOutput().hasExitCode()) {
        open.remove(message.getId());
        outlet.complete();
      }
    }
  }

  void abandon(AgentEntry agent) {
    Failure lost =
        new Failure(
            "The link to the agent " + agent.member.getName() + " ended before the command did",
            "It may still finish there: see `rowferry job history` once the agent is back");
    requireNonNullElse(openByAgent.remove(agent.member.getId()), Map.<String, Outlet<Output>>of())
        .values()
        .forEach(outlet -> outlet.fail(lost));
  }
}
