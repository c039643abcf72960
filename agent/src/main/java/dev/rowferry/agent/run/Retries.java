package dev.rowferry.agent.run;

import dev.rowferry.proto.failure.PassingFault;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Tries a run again after a passing fault, with pauses that double. */
public record Retries(Duration firstPause) {
  public static final Retries STANDARD = new Retries(Duration.ofSeconds(1));

  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  /** An interrupt ends the tries with the last fault. The listener hears of each pause. */
  public <T> T call(int retries, BiConsumer<PassingFault, Duration> pausing, Supplier<T> run) {
    Duration pause = firstPause;
    for (int left = retries; ; left--) {
      try {
        return run.get();
      } catch (PassingFault fault) {
        if (left == 0 || Thread.currentThread().isInterrupted()) {
          throw fault;
        }
        pausing.accept(fault, pause);
        try {
          Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw fault;
        }
        Duration doubled = pause.multipliedBy(2);
        pause = doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
      }
    }
  }
}
