package dev.rowferry.cli;

import dev.rowferry.cli.JobStatus.State;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.Nothing;
import java.util.List;

/**
 * The controller's jobs for {@code status}, apart from it so that gRPC loads only after a login.
 */
final class ControllerStatus {
  private ControllerStatus() {}

  static List<JobStatus> jobs(Home home) {
    try {
      return ControllerCalls.call(home, dial -> dial.admin().listJobs(Nothing.getDefaultInstance()))
          .getJobsList()
          .stream()
          .map(ControllerStatus::of)
          .toList();
    } catch (Failure e) {
      return List.of(
          new JobStatus(
              "(controller)", State.FAILING, null, null, 0, null, List.of(e.publicMessage())));
    }
  }

  private static JobStatus of(JobView job) {
    State state =
        switch (job.getState()) {
          case WAITING -> State.NEW;
          case PAUSED -> State.PAUSED;
          case OK -> State.OK;
          case RUNNING -> job.getLastRun().hasProblem() ? State.FAILING : State.OK;
          case OFFLINE -> State.STALE;
          case HELD, REFUSED, FAILING, UNRECOGNIZED -> State.FAILING;
        };
    String name = job.getDefinition().getName();
    return new JobStatus(
        name,
        state,
        FleetCommand.time(job.getLastSuccessAt()),
        FleetCommand.time(job.getNextRunAt()),
        job.getLastRun().getSequence(),
        null,
        state.compareTo(State.OK) > 0
            ? List.of(
                "It is " + Names.of(job.getState()) + "; see `rowferry job show " + name + "`.")
            : List.of());
  }
}
