package dev.rowferry.agent.link;

import dev.rowferry.agent.run.Scheduler;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Schedule;
import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.Assignments;
import dev.rowferry.proto.wire.JobState;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that an agent holds, kept in step with the controller, its files and the scheduler. */
final class Roster {
  private static final Logger LOG = LoggerFactory.getLogger(Roster.class);

  private final Home home;
  private final AgentFiles files;
  private final Approvals approvals;
  private final Scheduler scheduler;
  private final Consumer<String> stop;
  private volatile Map<String, Assignment> assignments;
  private final Map<String, JobState> states = new TreeMap<>();
  private final Set<String> triggered = new HashSet<>();

  /** Starts from what the last process held. {@code stop} ends a job's run. */
  Roster(Home home, Scheduler scheduler, Consumer<String> stop) {
    this.home = home;
    this.files = new AgentFiles(home);
    this.approvals = new Approvals(home);
    this.scheduler = scheduler;
    this.stop = stop;
    this.assignments = byName(files.assignments());
  }

  private static Map<String, Assignment> byName(Assignments assignments) {
    Map<String, Assignment> named = new TreeMap<>();
    assignments.getJobsList().forEach(job -> named.put(job.getName(), job));
    return named;
  }

  Map<String, Long> epochs() {
    return assignments.values().stream()
        .collect(Collectors.toMap(Assignment::getName, Assignment::getEpoch));
  }

  /** Holds these jobs and no other. One that has been taken away stops at once. */
  void replace(Assignments sent) {
    Map<String, Assignment> before = assignments;
    assignments = byName(sent);
    for (String name : before.keySet()) {
      if (!assignments.containsKey(name)) {
        LOG.info("Job {} is no longer assigned here", name);
        scheduler.remove(name);
        stop.accept(name);
        states.remove(name);
        triggered.remove(name);
      }
    }
    for (Assignment job : assignments.values()) {
      if (!job.getTrigger()
          .equals(
              before.getOrDefault(job.getName(), Assignment.getDefaultInstance()).getTrigger())) {
        triggered.add(job.getName());
      }
    }
    review(
        job ->
            !Objects.equals(job, before.get(job.getName())) || !states.containsKey(job.getName()));
    files.save(sent);
  }

  /** Checks jobs again, and schedules those that may run. */
  void review(Predicate<Assignment> wanted) {
    Connections connections = null;
    for (Assignment job : assignments.values().stream().filter(wanted).toList()) {
      JobState.Builder state =
          JobState.newBuilder().setName(job.getName()).setVersion(job.getVersion());
      try {
        connections = connections == null ? home.connections() : connections;
        schedule(job, Admission.admit(job, connections, approvals).job());
      } catch (Failure e) {
        scheduler.remove(job.getName());
        state
            .setVerdict(
                e instanceof Admission.Held ? JobState.Verdict.HELD : JobState.Verdict.REFUSED)
            .setProblem(Problems.of(e));
      }
      if (!Objects.equals(state.build(), states.put(job.getName(), state.build()))) {
        if (state.hasProblem()) {
          LOG.warn("Job {} will not run: {}", job.getName(), Problems.describe(state.getProblem()));
        } else {
          LOG.info("Job {} is at version {}", job.getName(), job.getVersion());
        }
      }
    }
  }

  private void schedule(Assignment assignment, Job job) {
    if (assignment.getPaused()) {
      scheduler.remove(job.name());
      return;
    }
    scheduler.put(job);
    if (triggered.remove(job.name()) && job.schedule() instanceof Schedule.After) {
      scheduler.trigger(job.name());
    }
  }

  List<JobState> states() {
    return states.values().stream()
        .map(
            state ->
                state.toBuilder()
                    .setNextRunAt(
                        scheduler.nextRun(state.getName()).map(Instant::toEpochMilli).orElse(0L))
                    .build())
        .toList();
  }

  /** The job as it may run at this moment, by the grants as they now stand. For any thread. */
  AssignedJob admit(String name) {
    Assignment assignment = assignments.get(name);
    if (assignment == null) {
      throw new Failure(
          "The job `" + name + "` is not assigned to this agent",
          "See where it is with `rowferry job list`");
    }
    return Admission.admit(assignment, home.connections(), approvals);
  }

  /** An unsaved text passes the same checks, so a connection that wants approval refuses it. */
  AssignedJob admitDraft(String name, String text) {
    Assignment saved = assignments.getOrDefault(name, Assignment.getDefaultInstance());
    return Admission.admit(
        saved.toBuilder().setName(name).setText(text).build(), home.connections(), approvals);
  }

  /** Changes whenever a file that decides about jobs does. */
  String stamp() {
    return Stream.of(home.path().resolve("connections.yaml"), approvals.folder())
        .map(Path::toFile)
        .map(file -> file.lastModified() + " " + file.length())
        .collect(Collectors.joining(" "));
  }
}
