package dev.rowferry.controller.console;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.Run;

/** The colours of the console, worst first. */
public enum Health {
  FAILING,
  WAITING,
  RUNNING,
  OK,
  PAUSED;

  public static Health of(JobView job) {
    return switch (job.getState()) {
      case FAILING, REFUSED, UNRECOGNIZED -> FAILING;
      case WAITING, OFFLINE, HELD -> WAITING;
      case RUNNING -> RUNNING;
      case OK -> OK;
      case PAUSED -> PAUSED;
    };
  }

  public static Health of(Run run) {
    return switch (run.getOutcome()) {
      case FAILED, UNRECOGNIZED -> FAILING;
      case RUNNING -> RUNNING;
      case OK -> OK;
      case CANCELLED -> PAUSED;
    };
  }

  public static Health of(AgentView agent) {
    return switch (agent.getState()) {
      case ONLINE -> OK;
      case OFFLINE, UNRECOGNIZED -> WAITING;
      case REVOKED -> PAUSED;
    };
  }

  Health worse(Health other) {
    return compareTo(other) <= 0 ? this : other;
  }

  public String css() {
    return Names.of(this);
  }
}
