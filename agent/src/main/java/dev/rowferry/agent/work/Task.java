package dev.rowferry.agent.work;

import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.failure.Failure;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Work on a thread of its own, whose failure is thrown to whoever waits for it. */
public final class Task<T> {
  private final FutureTask<T> future;
  private final Thread thread;

  private Task(String name, Supplier<T> work) {
    future = new FutureTask<>(work::get);
    thread = daemon(name, future);
  }

  public static <T> Task<T> start(String name, Supplier<T> work) {
    Task<T> task = new Task<>(name, work);
    task.thread.start();
    return task;
  }

  /** If the waiting thread is interrupted, so is the work. */
  public T get() {
    try {
      return future.get();
    } catch (InterruptedException e) {
      thread.interrupt();
      throw stopped();
    } catch (ExecutionException e) {
      throw unchecked(requireNonNull(e.getCause()));
    }
  }

  /** Interrupts the work, and waits a little for it to tidy up. */
  public void stop() {
    boolean interrupted = Thread.interrupted();
    thread.interrupt();
    try {
      thread.join(Duration.ofSeconds(10).toMillis());
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** What to throw when the thread has been interrupted, which it stays. */
  public static Failure stopped() {
    Thread.currentThread().interrupt();
    return new Failure("The run was stopped", "Run the job again to finish its work");
  }

  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, "rowferry-" + name);
    thread.setDaemon(true);
    return thread;
  }

  static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return (RuntimeException) failure;
  }
}
