package dev.rowferry.controller.fleet;

import static java.util.Objects.requireNonNull;

import dev.rowferry.controller.store.Audit;
import dev.rowferry.controller.store.JobStore;
import dev.rowferry.controller.store.MemberStore;
import dev.rowferry.controller.store.Store;
import dev.rowferry.controller.store.StoredJob;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.Assignments;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Role;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Agents and jobs in memory, written through to the store, and kept in step with what each agent
 * has been told. Its monitor is the controller's one lock: nothing under it waits for the network.
 */
public final class Fleet {
  /** How long a pool member may be unconnected before its jobs move. */
  static final Duration GRACE = Duration.ofSeconds(15);

  /** After a start, every agent is in its longest back-off. */
  static final Duration GRACE_AT_START = Duration.ofSeconds(40);

  private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);
  private static final String EPOCH_SETTING = "epoch";

  private final Store store;
  private final JobStore jobStore;
  private final Audit audit;
  private final Clock clock;
  private final Map<String, AgentEntry> agentsById = new HashMap<>();

  /** By agent name and by pool name; without the revoked. */
  private final Map<String, List<AgentEntry>> agentsByName = new TreeMap<>();

  private final Map<String, JobEntry> jobs = new TreeMap<>();

  /** Every job's epoch is at least this, which puts a restored backup above what came after it. */
  private final long firstEpoch;

  private long lastEpoch;
  private boolean changed = true;
  private Instant nextLoss = Instant.MAX;

  public Fleet(Store store, Clock clock) {
    this.store = store;
    this.jobStore = new JobStore(store);
    this.audit = new Audit(store, clock);
    this.clock = clock;
    MemberStore members = new MemberStore(store);
    for (Member member : members.all()) {
      if (member.getRole() == Role.AGENT) {
        add(
            new AgentEntry(
                member, members.inventory(member.getId()), clock.instant().plus(GRACE_AT_START)));
      }
    }
    jobStore.all().forEach(job -> jobs.put(job.name(), new JobEntry(job)));
    lastEpoch = store.setting(EPOCH_SETTING).map(Long::parseLong).orElse(0L);
    firstEpoch = nextEpoch(0);
  }

  private void add(AgentEntry agent) {
    agentsById.put(agent.member.getId(), agent);
    if (!agent.isRevoked()) {
      names(agent.member)
          .forEach(name -> agentsByName.computeIfAbsent(name, key -> new ArrayList<>()).add(agent));
    }
  }

  private static Stream<String> names(Member member) {
    return Stream.of(member.getName(), member.getPool()).filter(name -> !name.isEmpty());
  }

  public synchronized void admit(Member member) {
    add(new AgentEntry(member, Inventory.getDefaultInstance(), clock.instant()));
  }

  public synchronized void expel(Member revoked, Failure reason) {
    AgentEntry agent = agent(revoked);
    agent.member = revoked;
    names(revoked)
        .forEach(
            name ->
                agentsByName.computeIfPresent(
                    name, (key, named) -> named.remove(agent) && named.isEmpty() ? null : named));
    if (agent.link != null) {
      agent.link.fail(reason);
    }
    changed();
    settle();
  }

  /** The agents that a job's {@code agent} stands for: one, or a pool's members. */
  public synchronized List<AgentEntry> candidates(String name) {
    return agentsByName.getOrDefault(name, List.of());
  }

  public synchronized Optional<AgentEntry> agentNamed(String name) {
    return candidates(name).stream()
        .filter(agent -> agent.member.getName().equals(name))
        .findFirst();
  }

  public synchronized AgentEntry agent(String name) {
    return agentNamed(name)
        .orElseThrow(
            () ->
                new InvalidInput(
                    "There is no agent named " + name,
                    agentsByName.isEmpty()
                        ? "Invite one with `rowferry agent invite`"
                        : Names.suggest(name, agentsByName.keySet())));
  }

  AgentEntry agent(Member member) {
    return requireNonNull(agentsById.get(member.getId()));
  }

  @Nullable AgentEntry holder(JobEntry job) {
    return agentsById.get(job.stored.agentId());
  }

  Collection<AgentEntry> agents() {
    return agentsById.values();
  }

  public synchronized List<AgentView> agentViews() {
    Map<String, Integer> load = load();
    return agentsById.values().stream()
        .sorted(
            Comparator.comparing((AgentEntry agent) -> agent.member.getName())
                .thenComparing(agent -> agent.member.getJoinedAt()))
        .map(
            agent ->
                AgentView.newBuilder()
                    .setMember(agent.member)
                    .setInventory(agent.inventory)
                    .setJobs(load.getOrDefault(agent.member.getId(), 0))
                    .setState(
                        agent.isRevoked()
                            ? AgentView.State.REVOKED
                            : agent.link == null ? AgentView.State.OFFLINE : AgentView.State.ONLINE)
                    .build())
        .toList();
  }

  public synchronized List<JobView> jobViews() {
    return jobs.values().stream()
        .map(job -> job.view(holder(job)).setDefinition(job.definition()).build())
        .toList();
  }

  Map<String, JobEntry> jobs() {
    return jobs;
  }

  JobEntry job(String name) {
    JobEntry job = jobs.get(name);
    if (job == null) {
      throw new InvalidInput(
          "The controller has no job named `" + name + "`",
          jobs.isEmpty()
              ? "Add one with `rowferry job apply FILE`"
              : Names.suggest(name, jobs.keySet()));
    }
    return job;
  }

  long epoch(JobEntry job) {
    return Math.max(job.stored.epoch(), firstEpoch);
  }

  /**
   * Epochs follow the clock where they can, so that even a controller set up afresh goes higher.
   */
  long nextEpoch(long above) {
    lastEpoch = Math.max(Math.max(lastEpoch, above) + 1, clock.millis());
    store.set(EPOCH_SETTING, Long.toString(lastEpoch));
    return lastEpoch;
  }

  /** Commits these jobs with whatever else belongs to the change, and only then believes them. */
  void commit(Collection<StoredJob> updated, Runnable alongside) {
    store.write(
        handle -> {
          updated.forEach(jobStore::save);
          alongside.run();
        });
    for (StoredJob job : updated) {
      JobEntry entry = jobs.computeIfAbsent(job.name(), name -> new JobEntry(job));
      if (!entry.stored.agentId().equals(job.agentId())) {
        entry.forgetReports();
      }
      entry.stored = job;
    }
  }

  /** Notes that some agent may have to be told something. */
  void changed() {
    changed = true;
  }

  /**
   * Places jobs and tells agents, if anything has changed. It takes time in proportion to the whole
   * fleet, so agents that connect leave it to the controller's next tick.
   */
  public synchronized void settle() {
    Instant now = clock.instant();
    if (changed || !now.isBefore(nextLoss)) {
      place(now);
      tellAgents();
      nextLoss =
          agents().stream()
              .filter(agent -> agent.link == null)
              .map(agent -> agent.lostAt)
              .filter(now::isBefore)
              .min(Comparator.naturalOrder())
              .orElse(Instant.MAX);
      changed = false;
    }
  }

  private void place(Instant now) {
    Placement placement = new Placement(load());
    Map<String, List<Placement.Candidate>> byName = new HashMap<>();
    Map<JobEntry, String> moves = new LinkedHashMap<>();
    for (JobEntry job : jobs.values()) {
      Definition definition = job.definition();
      List<Placement.Candidate> candidates =
          byName.computeIfAbsent(
              definition.getRunsOn(),
              name -> candidates(name).stream().map(agent -> agent.candidate(now)).toList());
      String holder =
          placement.place(job.stored.agentId(), Definitions.connections(definition), candidates);
      if (!holder.equals(job.stored.agentId())) {
        moves.put(job, holder);
      }
    }
    if (moves.isEmpty()) {
      return;
    }
    long epoch = nextEpoch(0);
    commit(
        moves.entrySet().stream()
            .map(move -> move.getKey().stored.assigned(move.getValue(), epoch))
            .toList(),
        () ->
            moves.forEach(
                (job, id) -> {
                  AgentEntry from = holder(job);
                  AgentEntry to = agentsById.get(id);
                  if (from != null && to != null) {
                    LOG.info(
                        "Job {} moves from {} to {}",
                        job.stored.name(),
                        from.member.getName(),
                        to.member.getName());
                    audit.add(
                        "controller",
                        "move",
                        job.stored.name(),
                        "from " + from.member.getName() + " to " + to.member.getName());
                  }
                }));
  }

  private void tellAgents() {
    FeedKeys keys = new FeedKeys();
    jobs.values()
        .forEach(job -> keys.add(job.definition(), candidates(job.definition().getRunsOn())));
    Map<String, Assignments.Builder> wanted = new HashMap<>();
    for (JobEntry job : jobs.values()) {
      AgentEntry holder = holder(job);
      Definition definition = job.definition();
      if (holder != null && holder.link != null) {
        wanted
            .computeIfAbsent(job.stored.agentId(), id -> Assignments.newBuilder())
            .addJobs(
                keys.fill(Assignment.newBuilder(), definition)
                    .setName(definition.getName())
                    .setVersion(definition.getVersion())
                    .setText(definition.getText())
                    .setEpoch(epoch(job))
                    .setPaused(job.stored.paused())
                    .setPooled(definition.getRunsOn().equals(holder.member.getPool()))
                    .setTrigger(job.stored.trigger()));
      }
    }
    for (AgentEntry agent : agents()) {
      Outlet<Down> link = agent.link;
      Assignments assignments =
          wanted.getOrDefault(agent.member.getId(), Assignments.newBuilder()).build();
      if (link != null && !Objects.equals(assignments, agent.sent)) {
        agent.sent = assignments;
        link.send(Down.newBuilder().setAssignments(assignments).build());
      }
    }
  }

  private Map<String, Integer> load() {
    Map<String, Integer> load = new HashMap<>();
    jobs.values().forEach(job -> load.merge(job.stored.agentId(), 1, Integer::sum));
    return load;
  }
}
