package dev.rowferry.controller.console;

import static java.util.Objects.requireNonNull;

import dev.rowferry.controller.fleet.Outlet;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A whole stream, for a page that shows it at once. */
final class Gathered<T> implements Outlet<T> {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Queue<T> messages = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  @Override
  public void send(T message) {
    messages.add(message);
  }

  @Override
  public void complete() {
    ended.complete(true);
  }

  @Override
  public void fail(Failure failure) {
    ended.completeExceptionally(failure);
  }

  List<T> await() {
    try {
      ended.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      return List.copyOf(messages);
    } catch (ExecutionException e) {
      throw (Failure) requireNonNull(e.getCause());
    } catch (TimeoutException e) {
      throw new PassingFault(
          "The agent did not answer within a minute",
          "Try again, or use the rowferry command, which waits");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PassingFault("The controller is stopping", "Try again once it is back");
    }
  }
}
