package dev.rowferry.cli;

import dev.rowferry.agent.work.Progress;
import dev.rowferry.store.row.TableName;
import java.time.Duration;

/** Shows the rows read and, once reading has paused, the rows written. */
final class RunProgress implements Progress {
  private static final long READING_PAUSE_NANOS = Duration.ofSeconds(1).toNanos();

  private final ProgressDisplay display;
  private final long started = System.nanoTime();
  private long lastRead = started - READING_PAUSE_NANOS;
  private long read;
  private long written;

  RunProgress(ProgressDisplay display) {
    this.display = display;
  }

  @Override
  public synchronized void read(TableName table, long rows) {
    read += rows;
    lastRead = System.nanoTime();
    display.update("Reading " + table, read, 0, started);
  }

  @Override
  public synchronized void written(String target, TableName table, long rows) {
    written += rows;
    if (System.nanoTime() - lastRead >= READING_PAUSE_NANOS) {
      display.update("Writing " + table, written, written <= read ? read : 0, started);
    }
  }

  @Override
  public void notice(String text) {
    display.say("note: " + text + ".");
  }
}
