package dev.rowferry.agent.run;

import dev.rowferry.agent.capture.DamagedState;
import dev.rowferry.agent.connect.Databases;
import dev.rowferry.agent.dialect.LocalStore;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.verify.Verifier;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.job.Job;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs jobs, any number at once, and keeps their connections open between runs. */
public final class Engine implements AutoCloseable {
  private final Home home;
  private final Clock clock;
  private final Wiring wiring;
  private final Databases databases = new Databases();

  public Engine(Home home, Clock clock) {
    this(home, clock, Wiring.DIRECT);
  }

  Engine(Home home, Clock clock, Wiring wiring) {
    this.wiring = wiring;
    this.home = home;
    this.clock = clock;
  }

  /**
   * One run. If a target fails, the others are finished before its failure is thrown. An interrupt
   * stops the run at its next batch.
   */
  public RunReport run(Job job, RunOptions options, Progress progress) {
    return RejectTally.around(progress, watched -> runOnRecord(start(job, options, watched)));
  }

  private RunReport runOnRecord(Run run) {
    return run.isDry()
        ? runMendingState(run)
        : records().record(run.job(), () -> runMendingState(run));
  }

  /** Has a writer apply past logs again, up to {@code to} or else the head. */
  public RunReport replay(
      Job job, long from, @Nullable Long to, RunOptions options, Progress progress) {
    return RejectTally.around(
        progress, watched -> WriterJob.replay(start(job, options, watched), from, to));
  }

  /**
   * Compares a job's database targets with what they should hold, and changes nothing.
   *
   * @param options whose {@code tables} are the only ones to compare, if it has any
   * @param mostListed rows, for each table and each kind of difference
   */
  public VerifyReport verify(Job job, RunOptions options, int mostListed, Progress progress) {
    return Verification.of(start(job, options, progress), Verifier.Purpose.REPORT, mostListed)
        .report();
  }

  /** The same, and mends what differs. */
  public VerifyReport repair(Job job, RunOptions options, int mostListed, Progress progress) {
    Verification.Outcome outcome =
        Verification.of(start(job, options, progress), Verifier.Purpose.REPAIR, mostListed);
    if (!outcome.resend().isEmpty()) {
      List<String> tables = outcome.resend().stream().map(NameMatch::quoted).toList();
      Set<RunOptions.Flag> flags = EnumSet.of(RunOptions.Flag.RESYNC);
      flags.addAll(options.flags());
      RunReport resent = run(job, new RunOptions(flags, tables, options.epoch()), progress);
      if (resent.rejectedRows() > 0) {
        return new VerifyReport(outcome.report().tables(), false);
      }
    }
    return outcome.report();
  }

  /** How far each target is behind its feed. It changes nothing, and may be asked during a run. */
  public FeedStatus status(Job job, RunOptions options) {
    return FeedStatus.of(start(job, options, Progress.SILENT));
  }

  public RunRecords records() {
    return new RunRecords(home, clock);
  }

  private static RunReport runMendingState(Run run) {
    try {
      return run(run);
    } catch (DamagedState e) {
      run.progress().notice(e.problem() + ", so every row is sent again");
      return run(run);
    }
  }

  private static RunReport run(Run run) {
    return switch (run.job().kind()) {
      case DIRECT -> new DirectJob(run).run();
      case READER -> ReaderJob.run(run);
      case WRITER -> WriterJob.run(run);
    };
  }

  /** Looks at a job without running it. */
  public Inspection inspect(Job job) {
    return new Inspection(start(job, RunOptions.DEFAULT, Progress.SILENT));
  }

  private Run start(Job job, RunOptions options, Progress progress) {
    return new Run(job, options, progress, home, home.connections(job), databases, clock, wiring);
  }

  /** Removes a state that turns out damaged, while the job's folder is still locked. */
  static RunReport withSoundState(JobFolder folder, Supplier<RunReport> work) {
    try {
      return work.get();
    } catch (DamagedState e) {
      LocalStore.delete(folder.state());
      throw e;
    }
  }

  @Override
  public void close() {
    databases.close();
  }
}
