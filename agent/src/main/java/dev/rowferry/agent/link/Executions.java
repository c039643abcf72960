package dev.rowferry.agent.link;

import dev.rowferry.agent.run.Scheduler;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.RemoteCommand;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.CommandOutput;
import dev.rowferry.proto.wire.Dispatch;
import dev.rowferry.proto.wire.Output;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.Up;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs scheduled jobs and dispatched commands within one budget, and reports them. */
final class Executions {
  private static final Logger LOG = LoggerFactory.getLogger(Executions.class);
  private static final Duration GRACE = Duration.ofSeconds(10);
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final long MOST_OUTPUT_CHARACTERS = 8 << 20;
  private static final String SCHEDULE = "schedule";

  private final Home home;
  private final Work work;
  private final Clock clock;
  private final Consumer<Up> uplink;
  private final Outbox outbox;
  private final Semaphore budget;
  private final Scheduler scheduler;
  private final Roster roster;
  private final Map<String, Reporter> running = new ConcurrentHashMap<>();
  private final List<Consumer<Run>> listeners = new CopyOnWriteArrayList<>();

  Executions(Home home, Work work, int parallel, Clock clock, Consumer<Up> uplink, Outbox outbox) {
    this.home = home;
    this.work = work;
    this.clock = clock;
    this.uplink = uplink;
    this.outbox = outbox;
    this.budget = new Semaphore(parallel, true);
    this.scheduler =
        new Scheduler(clock, parallel, GRACE, work::lastStart, job -> runScheduled(job.name()));
    this.roster = new Roster(home, scheduler, this::cancel);
  }

  Roster roster() {
    return roster;
  }

  void onFinished(Consumer<Run> listener) {
    listeners.add(listener);
  }

  /** For a controller that has just connected. */
  void announceRuns() {
    running
        .values()
        .forEach(report -> uplink.accept(Up.newBuilder().setRun(report.asStarted()).build()));
  }

  void cancel(String job) {
    Reporter report = running.get(job);
    if (report != null) {
      report.cancel();
      daemon("cancel", () -> insist(job, report));
    }
    scheduler.cancel(job);
  }

  /** A thread that waits for a database ignores interrupts. A broken connection loses nothing. */
  private void insist(String job, Reporter report) {
    LockSupport.parkNanos(PATIENCE.toNanos());
    while (running.containsValue(report)) {
      LOG.debug("Closing the connections of {}", job);
      report.abort();
      LockSupport.parkNanos(PATIENCE.toNanos());
    }
  }

  private static void daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }

  private Scheduler.Outcome runScheduled(String job) {
    Execution execution =
        new Execution(
            Command.newBuilder().setVerb(RemoteCommand.RUN.verb()).setSubject(job).build(),
            SCHEDULE,
            output -> {});
    execution.perform();
    return execution.outcome;
  }

  /** Returns at once. */
  void dispatch(Dispatch dispatch) {
    Consumer<Output> answer =
        output ->
            uplink.accept(
                Up.newBuilder()
                    .setOutput(CommandOutput.newBuilder().setId(dispatch.getId()).setOutput(output))
                    .build());
    daemon(
        "command",
        () -> {
          int code = 1;
          try {
            code = new Execution(dispatch.getCommand(), dispatch.getUser(), answer).inTurn();
          } catch (InvalidInput e) {
            answer.accept(Output.newBuilder().setErr("error: " + e.publicMessage() + "\n").build());
            code = 2;
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          } finally {
            answer.accept(Output.newBuilder().setExitCode(code).build());
          }
        });
  }

  void close() {
    running.values().forEach(Reporter::cancel);
    scheduler.close();
  }

  private final class Execution {
    private final Command command;
    private final RemoteCommand kind;
    private final String subject;
    private final Consumer<Output> answer;
    private final Reporter report;
    private final boolean recorded;
    private final AtomicLong characters = new AtomicLong();
    private Scheduler.Outcome outcome = Scheduler.Outcome.FAILED;

    Execution(Command command, String user, Consumer<Output> answer) {
      this.command = command;
      this.kind = RemoteCommand.of(command);
      this.subject = command.getSubject();
      this.answer = answer;
      this.report = new Reporter(subject, user, clock);
      this.recorded =
          kind.writes(command) && (kind == RemoteCommand.RUN || kind == RemoteCommand.REPLAY);
      if (!user.equals(SCHEDULE)) {
        LOG.info(
            "{} asks for: {} {} {}",
            user,
            kind.verb(),
            subject,
            String.join(" ", command.getOptionsList()));
      }
    }

    /** Whatever uses the job's state waits for the job's run to end. */
    int inTurn() throws InterruptedException {
      if (!Set.of(RemoteCommand.RUN, RemoteCommand.REPLAY, RemoteCommand.VERIFY).contains(kind)
          && !kind.writes(command)) {
        return perform();
      }
      if (scheduler.isRunning(subject)) {
        answer.accept(
            Output.newBuilder()
                .setErr("Waiting for the current run of " + subject + " to end\n")
                .build());
      }
      int code = scheduler.exclusively(subject, this::perform);
      if (recorded) {
        scheduler.ended(subject, outcome);
      }
      return code;
    }

    int perform() {
      AssignedJob job = null;
      Failure refusal = null;
      boolean budgeted = false;
      try {
        if (kind.isAboutJob() && kind != RemoteCommand.STATUS) {
          budget.acquire();
          budgeted = true;
        }
        job = admit();
      } catch (InterruptedException e) {
        report.cancel();
        refusal = new Failure("The run was stopped before it began", "Run it again");
      } catch (Failure e) {
        refusal = e;
      }
      try {
        return recorded ? executeAndReport(job, refusal) : execute(job, refusal);
      } finally {
        if (budgeted) {
          budget.release();
        }
      }
    }

    private @Nullable AssignedJob admit() {
      if (!kind.isAboutJob()) {
        // A name, never a URL: the controller reaches only what this machine has defined.
        if (!subject.isEmpty()) {
          home.connections().get(subject);
        }
        return null;
      }
      AssignedJob job =
          command.getDraft().isEmpty()
              ? roster.admit(subject)
              : roster.admitDraft(subject, command.getDraft());
      if (kind.showsRows()) {
        Admission.requirePreview(job.job(), kind, home.connections());
      }
      return job;
    }

    private int executeAndReport(@Nullable AssignedJob job, @Nullable Failure refusal) {
      uplink.accept(Up.newBuilder().setRun(report.start(job == null ? 0 : job.version())).build());
      running.put(subject, report);
      uplink.accept(
          Up.newBuilder()
              .setLine(
                  report.line(
                      "Started by "
                          + report.asStarted().getStartedBy()
                          + ": "
                          + (kind.verb() + " " + String.join(" ", command.getOptionsList()))
                              .strip()))
              .build());
      int code = execute(job, refusal);
      // An interrupt that is still pending would close the report's file as it is written.
      Thread.interrupted();
      Run run = report.finish();
      running.remove(subject);
      listeners.forEach(listener -> listener.accept(run));
      outbox.add(run);
      outcome =
          run.getOutcome() != Run.Outcome.OK
              ? Scheduler.Outcome.FAILED
              : run.getChanged() ? Scheduler.Outcome.CHANGED : Scheduler.Outcome.UNCHANGED;
      return code;
    }

    private int execute(@Nullable AssignedJob job, @Nullable Failure refusal) {
      try (PrintWriter out = writer(text -> Output.newBuilder().setOut(text).build());
          PrintWriter err = writer(text -> Output.newBuilder().setErr(text).build())) {
        int code = work.execute(new Work.Order(command, job, refusal, out, err, report));
        if (characters.get() > MOST_OUTPUT_CHARACTERS && !recorded) {
          answer.accept(
              Output.newBuilder()
                  .setErr(
                      "error: The output is too long to pass through the controller. Ask for less, or run the command on the agent's machine.\n")
                  .build());
          return 1;
        }
        return code;
      }
    }

    private PrintWriter writer(Function<String, Output> wrap) {
      return new PrintWriter(
          new LineWriter(
              text -> {
                if (characters.addAndGet(text.length()) > MOST_OUTPUT_CHARACTERS) {
                  return;
                }
                answer.accept(wrap.apply(text));
                if (recorded && !text.isBlank()) {
                  LOG.info("{}: {}", subject, text.stripTrailing());
                  uplink.accept(Up.newBuilder().setLine(report.line(text.stripTrailing())).build());
                }
              }));
    }
  }
}
