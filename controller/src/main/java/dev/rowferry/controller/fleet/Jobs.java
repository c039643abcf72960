package dev.rowferry.controller.fleet;

import static java.util.Objects.requireNonNull;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.rowferry.controller.member.Access;
import dev.rowferry.controller.store.Audit;
import dev.rowferry.controller.store.JobStore;
import dev.rowferry.controller.store.Store;
import dev.rowferry.controller.store.StoredJob;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.proto.job.Schedule;
import dev.rowferry.proto.wire.Applied;
import dev.rowferry.proto.wire.ApplyReply;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.ConnectionFacts;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.JobFile;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Role;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Defines, lists, pauses and deletes jobs. */
public final class Jobs {
  private static final int MOST_JOBS = 50_000;
  // Diffing takes time in proportion to the product of the lengths, at worst.
  private static final int MOST_LINES_COMPARED = 3000;

  private final Fleet fleet;
  private final JobStore store;
  private final Access access;
  private final Audit audit;
  private final Clock clock;

  public Jobs(Fleet fleet, Store store, Access access, Clock clock) {
    this.fleet = fleet;
    this.store = new JobStore(store);
    this.access = access;
    this.audit = new Audit(store, clock);
    this.clock = clock;
  }

  private record Draft(Job job, String text) {}

  public ApplyReply apply(Member caller, ApplyRequest request) {
    access.require(caller, Role.ADMIN);
    Map<String, Draft> drafts = new LinkedHashMap<>();
    for (JobFile file : request.getFilesList()) {
      // The same job saved on Windows is no new version.
      String text = file.getText().replace("\r\n", "\n");
      Job job = JobParser.parseRemote(text, file.getFileName());
      if (drafts.put(job.name(), new Draft(job, text)) != null) {
        throw new InvalidInput(
            "Two of the files define the job `" + job.name() + "`", "Give each its own `name`");
      }
    }
    ApplyReply.Builder reply = ApplyReply.newBuilder();
    synchronized (fleet) {
      List<StoredJob> updated = new ArrayList<>();
      drafts.values().forEach(draft -> reply.addJobs(plan(caller, draft, drafts, updated)));
      if (fleet.jobs().size()
              + updated.stream().filter(job -> job.definition().getVersion() == 1).count()
          > MOST_JOBS) {
        throw new InvalidInput(
            "A controller holds at most " + MOST_JOBS + " jobs",
            "Delete some, or put several tables in one job");
      }
      if (!request.getDryRun()) {
        fleet.commit(
            updated,
            () ->
                updated.forEach(
                    job -> {
                      store.addVersion(job.definition());
                      audit.add(
                          caller.getName(),
                          "apply",
                          job.name(),
                          "version " + job.definition().getVersion());
                    }));
        fleet.changed();
        fleet.settle();
      }
    }
    return reply.build();
  }

  private Applied plan(
      Member caller, Draft draft, Map<String, Draft> drafts, List<StoredJob> updated) {
    Job job = draft.job();
    JobEntry existing = fleet.jobs().get(job.name());
    Definition before = existing == null ? Definition.getDefaultInstance() : existing.definition();
    Applied.Builder applied =
        Applied.newBuilder().setName(job.name()).setVersion(before.getVersion());
    if (before.getText().equals(draft.text())) {
      return applied.build();
    }
    checkAgent(job, applied);
    checkChain(job, drafts, applied);
    Definition next =
        Definitions.of(job, draft.text())
            .setVersion(before.getVersion() + 1)
            .setAuthor(caller.getName())
            .setAppliedAt(clock.millis())
            .build();
    updated.add(existing == null ? StoredJob.of(next) : existing.stored.defined(next));
    applied.setVersion(next.getVersion());
    return (existing == null
            ? applied.setEffect(Applied.Effect.CREATED)
            : applied
                .setEffect(Applied.Effect.CHANGED)
                .addAllDiff(diff(before.getText(), draft.text())))
        .build();
  }

  /** Says early what the agent will say. The agent's own check is the one that counts. */
  private void checkAgent(Job job, Applied.Builder applied) {
    String runsOn = requireNonNull(job.agent());
    List<AgentEntry> online =
        fleet.candidates(runsOn).stream().filter(agent -> agent.link != null).toList();
    if (online.isEmpty()) {
      applied.addWarnings(
          fleet.candidates(runsOn).isEmpty()
              ? "No agent or pool is named " + runsOn + ", so the job waits for one"
              : runsOn + " is not connected, and gets the job when it is");
      return;
    }
    for (String name : job.usedConnections()) {
      List<ConnectionFacts> found =
          online.stream()
              .flatMap(agent -> agent.inventory.getConnectionsList().stream())
              .filter(facts -> facts.getName().equals(name))
              .toList();
      if (found.isEmpty()) {
        applied.addWarnings(
            runsOn + " has no connection named " + name + ", and refuses the job until it has");
      } else if (job.writtenConnections().contains(name)
          && found.stream().noneMatch(facts -> facts.getWrite() || facts.getKind().isEmpty())) {
        throw new InvalidInput(
            "The job `"
                + job.name()
                + "` writes to the connection `"
                + name
                + "`, which is read-only on "
                + runsOn,
            "Its owner can add `write: true` to it in the agent's connections.yaml");
      } else if (found.stream().anyMatch(ConnectionFacts::getApprove)) {
        applied.addWarnings(
            "The connection "
                + name
                + " holds the job until `rowferry job approve "
                + job.name()
                + "` is run on "
                + runsOn);
      }
    }
  }

  private void checkChain(Job job, Map<String, Draft> drafts, Applied.Builder applied) {
    if (job.schedule() instanceof Schedule.After after
        && !drafts.containsKey(after.job())
        && !fleet.jobs().containsKey(after.job())) {
      applied.addWarnings("It runs after " + after.job() + ", and there is no such job yet");
    }
    Set<String> chain = new LinkedHashSet<>();
    String name = job.name();
    while (!name.isEmpty() && chain.add(name)) {
      Draft draft = drafts.get(name);
      JobEntry stored = fleet.jobs().get(name);
      if (draft != null) {
        name = draft.job().schedule() instanceof Schedule.After after ? after.job() : "";
      } else {
        name = stored == null ? "" : stored.definition().getAfterJob();
      }
    }
    if (!name.isEmpty()) {
      throw new InvalidInput(
          "These jobs run after each other in a circle: " + String.join(", ", chain),
          "Give one of them a schedule in place of `after`");
    }
  }

  private static List<String> diff(String before, String after) {
    List<String> from = before.lines().toList();
    List<String> to = after.lines().toList();
    if (from.size() + to.size() > MOST_LINES_COMPARED) {
      return List.of("(too long to compare)");
    }
    return UnifiedDiffUtils.generateUnifiedDiff("", "", from, DiffUtils.diff(from, to), 1).stream()
        .skip(2)
        .toList();
  }

  /** By name, without their text. */
  public List<JobView> list(Member caller) {
    access.require(caller, Role.VIEWER);
    synchronized (fleet) {
      return fleet.jobs().values().stream()
          .map(job -> view(job).setDefinition(job.definition().toBuilder().clearText()).build())
          .toList();
    }
  }

  public JobView get(Member caller, String name) {
    access.require(caller, Role.VIEWER);
    synchronized (fleet) {
      return view(fleet.job(name)).build();
    }
  }

  private JobView.Builder view(JobEntry job) {
    return job.view(fleet.holder(job)).setEpoch(fleet.epoch(job));
  }

  /** Newest first. */
  public List<Definition> versions(Member caller, String name) {
    return store.versions(get(caller, name).getDefinition().getName());
  }

  /** Stops its schedule. A run in progress finishes, and it can still be run by hand. */
  public void pause(Member caller, String name) {
    update(caller, "pause", name, StoredJob::pause);
  }

  public void resume(Member caller, String name) {
    update(caller, "resume", name, StoredJob::resume);
  }

  private void update(Member caller, String action, String name, UnaryOperator<StoredJob> change) {
    access.require(caller, Role.OPERATOR);
    synchronized (fleet) {
      fleet.commit(
          List.of(change.apply(fleet.job(name).stored)),
          () -> audit.add(caller.getName(), action, name, ""));
      fleet.changed();
      fleet.settle();
    }
  }

  /** Forgets the job with its versions and runs. Its targets and its feed stay as they are. */
  public void delete(Member caller, String name) {
    access.require(caller, Role.ADMIN);
    synchronized (fleet) {
      JobEntry job = fleet.job(name);
      fleet.commit(
          List.of(),
          () -> {
            store.delete(name);
            audit.add(caller.getName(), "delete", name, "");
          });
      fleet.jobs().remove(name);
      List.copyOf(job.followers).forEach(Outlet::complete);
      fleet.changed();
      fleet.settle();
    }
  }
}
