package dev.rowferry.controller.store;

import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.Run;

/**
 * A job as it outlasts the controller's process.
 *
 * @param agentId the member that holds it, or empty
 * @param trigger the newest run on another agent that it is to follow, or empty
 */
public record StoredJob(
    Definition definition,
    boolean paused,
    String agentId,
    long epoch,
    String trigger,
    long lastSuccessAt,
    Run lastRun) {
  public static StoredJob of(Definition definition) {
    return new StoredJob(definition, false, "", 0, "", 0, Run.getDefaultInstance());
  }

  public String name() {
    return definition.getName();
  }

  public StoredJob defined(Definition next) {
    return new StoredJob(next, paused, agentId, epoch, trigger, lastSuccessAt, lastRun);
  }

  public StoredJob pause() {
    return new StoredJob(definition, true, agentId, epoch, trigger, lastSuccessAt, lastRun);
  }

  public StoredJob resume() {
    return new StoredJob(definition, false, agentId, epoch, trigger, lastSuccessAt, lastRun);
  }

  public StoredJob assigned(String holder, long nextEpoch) {
    return new StoredJob(definition, paused, holder, nextEpoch, trigger, lastSuccessAt, lastRun);
  }

  public StoredJob triggered(String runId) {
    return new StoredJob(definition, paused, agentId, epoch, runId, lastSuccessAt, lastRun);
  }

  /** Reports can come late, so an older one does not replace a newer. */
  public StoredJob ran(Run run) {
    return new StoredJob(
        definition,
        paused,
        agentId,
        epoch,
        trigger,
        run.getOutcome() == Run.Outcome.OK
            ? Math.max(lastSuccessAt, run.getFinishedAt())
            : lastSuccessAt,
        run.getStartedAt() >= lastRun.getStartedAt()
            ? run.toBuilder().clearLines().build()
            : lastRun);
  }
}
