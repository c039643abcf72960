package dev.rowferry.agent.work;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Runs steps in order on a thread of its own, while the caller prepares the next. At most one step
 * waits, which bounds the memory that they hold.
 */
public final class Pipe implements AutoCloseable {
  private static final int STEPS = 2;

  private final ExecutorService thread;
  private final Semaphore room = new Semaphore(STEPS);
  private volatile @Nullable Throwable failure;
  private volatile boolean closed;

  public Pipe(String name) {
    thread = Executors.newSingleThreadExecutor(task -> Task.daemon(name, task));
  }

  /** Waits for room. It throws what an earlier step threw, after which no step runs. */
  public void put(Runnable step) {
    acquire(1);
    thread.execute(
        () -> {
          try {
            if (failure == null && !closed) {
              step.run();
            }
          } catch (RuntimeException | Error e) {
            failure = e;
          } finally {
            room.release();
          }
        });
  }

  /** Waits until every step has run. */
  public void drain() {
    acquire(STEPS);
    room.release(STEPS);
  }

  private void acquire(int permits) {
    try {
      room.acquire(permits);
    } catch (InterruptedException e) {
      throw Task.stopped();
    }
    if (failure != null) {
      room.release(permits);
      throw Task.unchecked(failure);
    }
  }

  /** Drops the step that waits, and waits for the one that runs. */
  @Override
  public void close() {
    closed = true;
    room.acquireUninterruptibly(STEPS);
    room.release(STEPS);
    thread.shutdown();
  }
}
