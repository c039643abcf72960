package dev.rowferry.controller.fleet;

import dev.rowferry.controller.member.Access;
import dev.rowferry.controller.store.JobStore;
import dev.rowferry.controller.store.Store;
import dev.rowferry.controller.store.StoredJob;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.wire.LogLine;
import dev.rowferry.proto.wire.LogsRequest;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Role;
import dev.rowferry.proto.wire.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Records what agents report of their runs, and shows it. */
public final class Runs {
  private static final int MOST_LINES = 500;
  private static final int MOST_REPORT_BYTES = 1 << 20;
  private static final int MOST_RUNS_WITH_LINES = 20;

  private final Fleet fleet;
  private final JobStore store;
  private final Access access;
  private final List<Consumer<Run>> listeners = new CopyOnWriteArrayList<>();

  public Runs(Fleet fleet, Store store, Access access) {
    this.fleet = fleet;
    this.store = new JobStore(store);
    this.access = access;
  }

  /** Told once of each finished run, under the fleet's lock. */
  public void onFinished(Consumer<Run> listener) {
    listeners.add(listener);
  }

  /** Finished runs, newest first, without their lines. */
  public List<Run> history(Member caller, String name, int limit) {
    access.require(caller, Role.VIEWER);
    synchronized (fleet) {
      fleet.job(name);
    }
    return store.runs(name, limit).stream()
        .map(run -> run.toBuilder().clearLines().build())
        .toList();
  }

  /**
   * Sends the lines so far and then, if the request follows, each new one.
   *
   * @return what stops the following
   */
  public Runnable logs(Member caller, LogsRequest request, Outlet<LogLine> outlet) {
    access.require(caller, Role.VIEWER);
    synchronized (fleet) {
      JobEntry job = fleet.job(request.getName());
      List<Run> runs =
          new ArrayList<>(
              store.runs(request.getName(), Math.min(request.getRuns(), MOST_RUNS_WITH_LINES)));
      Collections.reverse(runs);
      runs.forEach(run -> run.getLinesList().forEach(outlet::send));
      job.currentLines.forEach(outlet::send);
      if (request.getFollow()) {
        job.followers.add(outlet);
      } else {
        outlet.complete();
      }
      return () -> {
        synchronized (fleet) {
          job.followers.remove(outlet);
        }
      };
    }
  }

  void started(JobEntry job, AgentEntry agent, Run run) {
    // An agent that reconnects announces its runs again, and one may end meanwhile.
    if (!run.getId().equals(job.stored.lastRun().getId())) {
      job.current = run.toBuilder().setAgent(agent.member.getName()).clearLines().build();
      job.currentLines.clear();
    }
  }

  void line(JobEntry job, LogLine line) {
    if (job.current != null && job.current.getId().equals(line.getRunId())) {
      LogLine clipped = line.toBuilder().setText(Problems.clip(line.getText())).build();
      if (job.currentLines.size() == MOST_LINES) {
        job.currentLines.remove(0);
      }
      job.currentLines.add(clipped);
      List.copyOf(job.followers).forEach(follower -> follower.send(clipped));
    }
  }

  /** Records a finished run, once however often it is reported. Returns why not, or empty. */
  String finished(AgentEntry agent, Run report) {
    JobEntry job = fleet.jobs().get(report.getJob());
    // A pool member may report runs from before its job moved.
    if (job == null || !agent.serves(job.definition())) {
      return "The job `"
          + Problems.clip(report.getJob())
          + "` is not assigned to "
          + agent.member.getName();
    }
    if (report.getSerializedSize() > MOST_REPORT_BYTES) {
      return "The report is larger than " + MOST_REPORT_BYTES + " bytes";
    }
    if (store.hasRun(report)) {
      return "";
    }
    Run run = report.toBuilder().setAgent(agent.member.getName()).build();
    List<StoredJob> updated = new ArrayList<>();
    // A former holder's runs enter the history, but say nothing about the job as it now runs.
    if (job.stored.agentId().equals(agent.member.getId())) {
      updated.add(job.stored.ran(run));
      for (JobEntry other : fleet.jobs().values()) {
        // An agent triggers its own jobs, also while the controller is down.
        if (Definitions.follows(other.definition(), run)
            && !other.stored.paused()
            && !other.stored.agentId().equals(job.stored.agentId())) {
          updated.add(other.stored.triggered(run.getId()));
          fleet.changed();
        }
      }
    }
    fleet.commit(updated, () -> store.addRun(run));
    if (job.current != null && job.current.getId().equals(run.getId())) {
      job.current = null;
      job.currentLines.clear();
    } else {
      List.copyOf(job.followers).forEach(follower -> run.getLinesList().forEach(follower::send));
    }
    listeners.forEach(listener -> listener.accept(run));
    return "";
  }
}
