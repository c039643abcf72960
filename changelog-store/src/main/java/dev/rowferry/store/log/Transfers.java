package dev.rowferry.store.log;

import dev.rowferry.proto.failure.PassingFault;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** How many parts travel to or from a drop at once. */
final class Transfers {
  /** What the parts on their way may take in memory; a larger part travels alone. */
  static final int BYTES = 12 << 20;

  private static final int THREADS = 4;

  private Transfers() {}

  static ExecutorService threads() {
    return Executors.newFixedThreadPool(
        THREADS,
        work -> {
          Thread thread = new Thread(work, "rowferry-transfer");
          thread.setDaemon(true);
          return thread;
        });
  }

  static PassingFault interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new PassingFault("The run was stopped", "Run the job again", null, cause);
  }
}
