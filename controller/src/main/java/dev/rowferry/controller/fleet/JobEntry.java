package dev.rowferry.controller.fleet;

import dev.rowferry.controller.store.StoredJob;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.JobState;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.LogLine;
import dev.rowferry.proto.wire.Run;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job, with what its agent has lately said about it. Guarded by the fleet's lock. */
final class JobEntry {
  StoredJob stored;
  @Nullable JobState reported;
  @Nullable Run current;
  final List<LogLine> currentLines = new ArrayList<>();
  final List<Outlet<LogLine>> followers = new ArrayList<>();

  JobEntry(StoredJob stored) {
    this.stored = stored;
  }

  Definition definition() {
    return stored.definition();
  }

  /** For when its agent changes or goes quiet. */
  void forgetReports() {
    reported = null;
    current = null;
    currentLines.clear();
  }

  JobView.Builder view(@Nullable AgentEntry holder) {
    JobView.Builder view =
        JobView.newBuilder()
            .setDefinition(definition())
            .setPaused(stored.paused())
            .setLastSuccessAt(stored.lastSuccessAt())
            .setState(state(holder));
    if (holder != null) {
      view.setAgent(holder.member.getName());
    }
    if (!stored.lastRun().getId().isEmpty()) {
      view.setLastRun(stored.lastRun());
    }
    if (current != null) {
      view.setCurrentRun(current);
    }
    if (reported != null) {
      view.setNextRunAt(reported.getNextRunAt());
    }
    if (reported != null && reported.hasProblem()) {
      view.setProblem(reported.getProblem());
    } else if (stored.lastRun().getOutcome() == Run.Outcome.FAILED) {
      view.setProblem(stored.lastRun().getProblem());
    }
    return view;
  }

  private JobView.State state(@Nullable AgentEntry holder) {
    if (current != null) {
      return JobView.State.RUNNING;
    }
    if (stored.paused()) {
      return JobView.State.PAUSED;
    }
    if (holder != null && holder.link == null) {
      return JobView.State.OFFLINE;
    }
    if (reported == null || reported.getVersion() != definition().getVersion()) {
      return JobView.State.WAITING;
    }
    return switch (reported.getVerdict()) {
      case ACCEPTED ->
          stored.lastRun().getOutcome() == Run.Outcome.FAILED
              ? JobView.State.FAILING
              : JobView.State.OK;
      case HELD -> JobView.State.HELD;
      default -> JobView.State.REFUSED;
    };
  }
}
