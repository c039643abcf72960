package dev.rowferry.controller.fleet;

import dev.rowferry.controller.member.Access;
import dev.rowferry.controller.store.MemberStore;
import dev.rowferry.controller.store.Store;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.wire.Acknowledgement;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Hello;
import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Role;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.Up;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The controller's side of agents' streams, apart from the transport. */
public final class Links {
  private static final Logger LOG = LoggerFactory.getLogger(Links.class);
  private static final int MOST_INVENTORY_BYTES = 256 << 10;
  // Leaves room to count on, whatever an agent claims.
  private static final long HIGHEST_EPOCH = Long.MAX_VALUE / 2;

  private final Fleet fleet;
  private final MemberStore members;
  private final Access access;
  private final Runs runs;
  private final Commands commands;
  private final Clock clock;

  public Links(Fleet fleet, Store store, Access access, Runs runs, Commands commands, Clock clock) {
    this.fleet = fleet;
    this.members = new MemberStore(store);
    this.access = access;
    this.runs = runs;
    this.commands = commands;
    this.clock = clock;
  }

  public Session open(Member caller, Outlet<Down> outlet) {
    access.require(caller, Role.AGENT);
    synchronized (fleet) {
      return new Session(fleet.agent(caller), outlet);
    }
  }

  /** One stream. Its agent is the one that the certificate names, whatever its messages say. */
  public final class Session {
    private final AgentEntry agent;
    private final Outlet<Down> outlet;
    private boolean greeted;

    private Session(AgentEntry agent, Outlet<Down> outlet) {
      this.agent = agent;
      this.outlet = outlet;
    }

    /** A failure means that the stream must end. */
    public void receive(Up message) {
      synchronized (fleet) {
        access.require(agent.member, Role.AGENT);
        if (!greeted) {
          greet(message.getHello());
        } else if (isCurrent()) {
          handle(message);
        }
      }
    }

    private boolean isCurrent() {
      return outlet.equals(agent.link);
    }

    private void greet(Hello hello) {
      String name = agent.member.getName();
      if (!hello.getName().equals(name)) {
        throw new Refusal(
            Refusal.Reason.NOT_ALLOWED,
            "The certificate belongs to the agent "
                + name
                + ", which cannot act as `"
                + hello.getName()
                + "`",
            "Join with an invitation for that name");
      }
      update(hello.getInventory());
      hello.getEpochsMap().forEach(this::outrank);
      Outlet<Down> older = agent.link;
      if (older != null) {
        detach();
        older.fail(
            new PassingFault(
                "Another process has connected as the agent " + name,
                "If its home folder was copied, invite the copy under its own name"));
      }
      greeted = true;
      agent.link = outlet;
      agent.sent = null;
      fleet.changed();
      LOG.info("Agent {} connected", name);
    }

    /** An epoch above ours means that this store is behind, so the holder needs a higher one. */
    private void outrank(String name, long epoch) {
      JobEntry job = fleet.jobs().get(name);
      if (job != null
          && agent.serves(job.definition())
          && epoch > fleet.epoch(job)
          && epoch < HIGHEST_EPOCH) {
        fleet.commit(
            List.of(job.stored.assigned(job.stored.agentId(), fleet.nextEpoch(epoch))), () -> {});
      }
    }

    private void update(Inventory inventory) {
      if (inventory.getSerializedSize() > MOST_INVENTORY_BYTES) {
        throw new InvalidInput(
            "The agent's list of connections is larger than " + MOST_INVENTORY_BYTES + " bytes",
            "Spread them over several agents");
      }
      if (!inventory.equals(agent.inventory)) {
        members.saveInventory(agent.member.getId(), inventory);
        agent.inventory = inventory;
        fleet.changed();
      }
    }

    private void handle(Up message) {
      switch (message.getKindCase()) {
        case INVENTORY -> update(message.getInventory());
        case JOB_STATE ->
            held(message.getJobState().getName())
                .ifPresent(job -> job.reported = message.getJobState());
        case LINE ->
            held(message.getLine().getJob()).ifPresent(job -> runs.line(job, message.getLine()));
        case RUN -> report(message.getRun());
        case OUTPUT -> commands.output(agent, message.getOutput());
        default ->
            LOG.debug(
                "Agent {} sent a message that this version does not use", agent.member.getName());
      }
    }

    private void report(Run run) {
      if (run.getOutcome() == Run.Outcome.RUNNING) {
        held(run.getJob()).ifPresent(job -> runs.started(job, agent, run));
      } else {
        outlet.send(
            Down.newBuilder()
                .setAcknowledgement(
                    Acknowledgement.newBuilder()
                        .setRunId(run.getId())
                        .setRefusal(runs.finished(agent, run)))
                .build());
      }
    }

    private Optional<JobEntry> held(String name) {
      return Optional.ofNullable(fleet.jobs().get(name))
          .filter(job -> job.stored.agentId().equals(agent.member.getId()));
    }

    public void close() {
      synchronized (fleet) {
        if (isCurrent()) {
          detach();
          LOG.info("Agent {} disconnected", agent.member.getName());
        }
      }
    }

    private void detach() {
      if (agent.sent != null) {
        agent
            .sent
            .getJobsList()
            .forEach(assignment -> held(assignment.getName()).ifPresent(JobEntry::forgetReports));
      }
      agent.link = null;
      agent.lostAt = clock.instant().plus(Fleet.GRACE);
      commands.abandon(agent);
      fleet.changed();
    }
  }
}
