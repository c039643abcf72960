package dev.rowferry.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Rows and their rate: a bar that is redrawn on a terminal, and a line now and then elsewhere. */
final class ProgressDisplay implements AutoCloseable {
  static final String ERASE_LINE = "\r\033[K";
  private static final int BAR_WIDTH = 20;
  private static final int LABEL_WIDTH = 24;

  private final PrintWriter err;
  private final Invocation.Display display;
  private final LongSupplier nanoTime;
  private final long intervalNanos;
  private long lastShown;

  ProgressDisplay(Invocation invocation, LongSupplier nanoTime) {
    this.err = invocation.err();
    this.display = invocation.display();
    this.nanoTime = nanoTime;
    this.intervalNanos = Duration.ofMillis(onTerminal() ? 100 : 5000).toNanos();
    this.lastShown = nanoTime.getAsLong();
  }

  /**
   * Cheap enough to call for every batch, from any thread.
   *
   * @param expectedRows an estimate, or 0 if there is none
   */
  synchronized void update(String label, long rows, long expectedRows, long startedNanos) {
    long now = nanoTime.getAsLong();
    if (now - lastShown < intervalNanos) {
      return;
    }
    lastShown = now;
    long rate = (long) (rows * 1e9 / Math.max(1, now - startedNanos));
    String figures = "%s rows, %s rows/s".formatted(Table.count(rows), Table.count(rate));
    String name = Table.printable(label);
    if (onTerminal()) {
      // A line that wraps cannot be erased.
      name = name.substring(0, Math.min(name.length(), LABEL_WIDTH));
      err.print(ERASE_LINE + name + " [" + bar(rows, expectedRows, now) + "] " + figures);
      err.flush();
    } else {
      err.println(name + ": " + figures);
    }
  }

  /** A line that stays. */
  synchronized void say(String line) {
    close();
    err.println(Table.printable(line));
  }

  private String bar(long rows, long expectedRows, long now) {
    if (expectedRows > 0) {
      int done = (int) Math.min(BAR_WIDTH, BAR_WIDTH * rows / expectedRows);
      return "#".repeat(done) + " ".repeat(BAR_WIDTH - done);
    }
    int at = Math.floorMod(now / intervalNanos, BAR_WIDTH - 2);
    return " ".repeat(at) + "###" + " ".repeat(BAR_WIDTH - 3 - at);
  }

  private boolean onTerminal() {
    return display == Invocation.Display.TERMINAL;
  }

  @Override
  public synchronized void close() {
    if (onTerminal()) {
      err.print(ERASE_LINE);
      err.flush();
    }
  }
}
