package dev.rowferry.agent.run;

import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Schedule;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs when they are due, for {@code run --follow} and for agents. A job that has never run is
 * due at once, runs of one job never overlap, and any number of missed runs happen as one.
 */
public final class Scheduler implements AutoCloseable {
  private static final Schedule POLL = new Schedule.Every(Duration.ofSeconds(30));

  /** The clock is read this often, since it jumps when a machine sleeps or is set. */
  private static final long TICK_MILLIS = 1_000;

  private static final Duration AFTER_INTERRUPT = Duration.ofSeconds(5);

  /** How a run ended. */
  public enum Outcome {
    UNCHANGED,
    CHANGED,
    FAILED;

    boolean meets(Schedule.When when) {
      return switch (when) {
        case SUCCEEDED -> this != FAILED;
        case CHANGED -> this == CHANGED;
        case FAILED -> this == FAILED;
      };
    }
  }

  /** Does one run, with its {@link Retries}, and reports it. An interrupt asks it to stop. */
  public interface Runner {
    Outcome run(Job job);
  }

  private final Clock clock;
  private final int parallelRuns;
  private final Duration grace;
  private final Function<Job, Optional<Instant>> lastStart;
  private final Runner runner;
  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<String, Thread> running = new HashMap<>();
  private boolean closed;

  /**
   * Starts at once, with no jobs.
   *
   * @param grace how long {@link #close} lets runs go on before it interrupts them
   * @param lastStart when a job's last finished run began, from before this scheduler knew it
   */
  public Scheduler(
      Clock clock,
      int parallelRuns,
      Duration grace,
      Function<Job, Optional<Instant>> lastStart,
      Runner runner) {
    this.clock = clock;
    this.parallelRuns = parallelRuns;
    this.grace = grace;
    this.lastStart = lastStart;
    this.runner = runner;
    daemon(this::dispatch, "scheduler").start();
  }

  /** The schedule that a job keeps: its own, or polling for a writer that has none. */
  public static Optional<Schedule> scheduleOf(Job job) {
    return Optional.ofNullable(job.schedule())
        .or(() -> job.kind() == Job.Kind.WRITER ? Optional.of(POLL) : Optional.empty());
  }

  /** When a job is due by the clock, which may be in the past. */
  public static Optional<Instant> due(Job job, @Nullable Instant lastStart, Instant now) {
    return scheduleOf(job)
        .filter(schedule -> !(schedule instanceof Schedule.After))
        .flatMap(
            schedule ->
                lastStart == null
                    ? Optional.of(now)
                    : schedule.next(lastStart.isAfter(now) ? now : lastStart));
  }

  /** Adds a job, or gives the next run of one with the same name a new definition. */
  public synchronized void put(Job job) {
    Entry known = entries.get(job.name());
    if (known == null) {
      entries.put(job.name(), new Entry(job, lastStart.apply(job).orElse(null)));
    } else if (!known.job.equals(job)) {
      known.redefine(job);
    }
    notifyAll();
  }

  /** Forgets a job, without stopping a run that has begun. */
  public synchronized void remove(String name) {
    entries.remove(name);
  }

  /** Makes a job due now or, if it is running, as soon as it ends. */
  public synchronized void trigger(String name) {
    Entry entry = entries.get(name);
    if (entry != null) {
      entry.due = clock.instant();
      notifyAll();
    }
  }

  /** Interrupts a job's run, and says whether there was one. */
  public synchronized boolean cancel(String name) {
    Thread run = running.get(name);
    if (run != null) {
      run.interrupt();
    }
    return run != null;
  }

  public synchronized boolean isRunning(String name) {
    return running.containsKey(name);
  }

  public synchronized Optional<Instant> nextRun(String name) {
    return Optional.ofNullable(entries.get(name)).map(entry -> entry.due);
  }

  /**
   * Does some work on this thread, as soon as the job is not running, and keeps it from starting.
   */
  public <T> T exclusively(String name, Supplier<T> work) throws InterruptedException {
    synchronized (this) {
      while (running.containsKey(name)) {
        wait();
      }
      running.put(name, Thread.currentThread());
    }
    try {
      return work.get();
    } finally {
      release(name);
    }
  }

  /** Starts the jobs that come {@code after} a run made elsewhere, or by {@link #exclusively}. */
  public synchronized void ended(String name, Outcome outcome) {
    for (Entry entry : entries.values()) {
      if (entry.job.schedule() instanceof Schedule.After after
          && after.job().equals(name)
          && outcome.meets(after.when())) {
        trigger(entry.job.name());
      }
    }
  }

  /** Starts no more runs, and waits for the grace period before it interrupts those that remain. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
    awaitRuns(grace);
    running.values().forEach(Thread::interrupt);
    awaitRuns(AFTER_INTERRUPT);
  }

  private synchronized void awaitRuns(Duration limit) {
    long start = System.nanoTime();
    try {
      for (long left = limit.toMillis();
          left > 0 && !running.isEmpty();
          left = limit.minusNanos(System.nanoTime() - start).toMillis()) {
        wait(left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void dispatch() {
    try {
      while (!closed) {
        wait(startDueRuns());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Starts the longest overdue first, and returns the milliseconds until it should look again. */
  private long startDueRuns() {
    Instant now = clock.instant();
    List<Map.Entry<Instant, Entry>> waiting = new ArrayList<>();
    for (Entry entry : entries.values()) {
      if (entry.lastStart != null && entry.lastStart.isAfter(now)) {
        entry.started(now);
      }
      if (entry.due != null && !running.containsKey(entry.job.name())) {
        waiting.add(Map.entry(entry.due, entry));
      }
    }
    waiting.sort(Comparator.comparing(Map.Entry::getKey));
    for (Map.Entry<Instant, Entry> next : waiting) {
      if (next.getKey().isAfter(now)) {
        return Math.min(TICK_MILLIS, Duration.between(now, next.getKey()).toMillis() + 1);
      }
      if (running.size() < parallelRuns) {
        start(next.getValue(), now);
      }
    }
    return TICK_MILLIS;
  }

  private void start(Entry entry, Instant now) {
    Job job = entry.job;
    entry.started(now);
    Thread thread = daemon(() -> run(job), "run " + job.name());
    running.put(job.name(), thread);
    thread.start();
  }

  private void run(Job job) {
    Outcome outcome = Outcome.FAILED;
    try {
      outcome = runner.run(job);
    } finally {
      ended(job.name(), outcome);
      release(job.name());
    }
  }

  private synchronized void release(String name) {
    running.remove(name);
    notifyAll();
  }

  private static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  private final class Entry {
    private Job job;
    private @Nullable Instant lastStart;
    private @Nullable Instant due;

    Entry(Job job, @Nullable Instant lastStart) {
      this.job = job;
      this.lastStart = lastStart;
      due = due(job, lastStart, clock.instant()).orElse(null);
    }

    void redefine(Job changed) {
      if (!Objects.equals(scheduleOf(job), scheduleOf(changed))) {
        due = due(changed, lastStart, clock.instant()).orElse(null);
      }
      job = changed;
    }

    void started(Instant now) {
      lastStart = now;
      due = due(job, now, now).orElse(null);
    }
  }
}
