package dev.rowferry.store.log;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;

/** Reads the parts of some logs' tables in order, while the next ones are fetched and checked. */
public final class Downloads {
  private static final int MOST_AHEAD = 32;

  private record Wanted(StoredParts store, TableSchema schema, Part part) {}

  private final List<Wanted> wanted = new ArrayList<>();

  public void add(ChangeLog log, LogTable table) {
    table
        .parts()
        .forEach(part -> wanted.add(new Wanted(log.parts(), table.header().schema(), part)));
  }

  /** As {@link PartReader#read} would, on this thread. */
  public void read(BiConsumer<Change, RowBatch> sink) {
    ExecutorService threads = Transfers.threads();
    Deque<Future<byte[]>> ahead = new ArrayDeque<>();
    long aheadBytes = 0;
    int started = 0;
    try {
      for (Wanted next : wanted) {
        while (started < wanted.size()
            && ahead.size() < MOST_AHEAD
            && (ahead.isEmpty()
                || aheadBytes + wanted.get(started).part().sizeBytes() <= Transfers.BYTES)) {
          Wanted later = wanted.get(started++);
          aheadBytes += later.part().sizeBytes();
          ahead.add(threads.submit(() -> later.store().fetch(later.part())));
        }
        Part part = next.part();
        next.store()
            .decode(
                next.schema(),
                part,
                await(ahead.remove()),
                rows -> sink.accept(part.change(), rows));
        aheadBytes -= part.sizeBytes();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static byte[] await(Future<byte[]> download) {
    try {
      return download.get();
    } catch (InterruptedException e) {
      throw Transfers.interrupted(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Failure failure ? failure : new IllegalStateException(e);
    }
  }
}
