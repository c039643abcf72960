package dev.rowferry.agent.link;

import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.Rejected;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.LogLine;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.TableCount;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;

/** What the controller is told of one run, as it goes and when it ends. */
public final class Reporter {
  private static final int MOST_LINES = 200;
  private static final int MOST_TABLES = 2000;

  private final Run.Builder run;
  private final Clock clock;
  private final Deque<LogLine> lines = new ArrayDeque<>();
  private boolean cancelled;
  private volatile Runnable abort = () -> {};

  Reporter(String job, String startedBy, Clock clock) {
    this.clock = clock;
    this.run = Run.newBuilder().setJob(job).setStartedBy(startedBy);
  }

  public synchronized void succeeded(RunReport report) {
    run.setSequence(report.sequence())
        .setChanged(report.changed())
        .setBytes(report.bytes())
        .clearTables();
    report.tables().stream()
        .map(
            table ->
                TableCount.newBuilder()
                    .setName(table.table().toString())
                    .setUpserted(table.upserted())
                    .setDeleted(table.deleted())
                    .setRejected(
                        report.rejected().stream()
                            .filter(each -> each.table().equals(table.table()))
                            .mapToLong(Rejected::rows)
                            .sum()))
        .filter(table -> table.getUpserted() + table.getDeleted() + table.getRejected() > 0)
        .limit(MOST_TABLES)
        .forEach(run::addTables);
  }

  /** Only the problem and the remedy are kept. */
  public synchronized void failed(Failure failure) {
    run.setProblem(Problems.of(failure));
  }

  synchronized Run start(int version) {
    long now = clock.millis();
    return run.setId("%013d-%08x".formatted(now, ThreadLocalRandom.current().nextInt()))
        .setStartedAt(now)
        .setVersion(version)
        .build();
  }

  synchronized Run asStarted() {
    return run.build();
  }

  synchronized LogLine line(String text) {
    LogLine line =
        LogLine.newBuilder()
            .setJob(run.getJob())
            .setRunId(run.getId())
            .setAt(clock.millis())
            .setText(Problems.clip(text))
            .build();
    if (lines.size() == MOST_LINES) {
      lines.removeFirst();
    }
    lines.add(line);
    return line;
  }

  /** Says how to break the run's connections, for a wait that no interrupt ends. */
  public void abortBy(Runnable action) {
    abort = action;
  }

  void abort() {
    abort.run();
  }

  synchronized void cancel() {
    cancelled = true;
  }

  /** A run that finished despite a request to cancel it has succeeded. */
  synchronized Run finish() {
    Run.Outcome outcome =
        !run.hasProblem() ? Run.Outcome.OK : cancelled ? Run.Outcome.CANCELLED : Run.Outcome.FAILED;
    return run.clone().setFinishedAt(clock.millis()).setOutcome(outcome).addAllLines(lines).build();
  }
}
