package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.KeySet;
import dev.rowferry.agent.capture.NetChange;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Downloads;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.LogTable;
import dev.rowferry.store.log.Manifest;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Some logs in a row, seen as one: for each table, the net effect of what they hold. */
final class Fold {
  /** Manifests take several times their own size in memory. */
  private static final long MOST_MANIFEST_BYTES = 8 << 20;

  private record Piece(ChangeLog log, LogTable table) {
    long rows() {
      return table.upserted() + table.deleted();
    }
  }

  /** One table's changes since its last whole snapshot, or all of them. */
  static final class Table {
    private final List<Piece> pieces = new ArrayList<>();
    private TableHeader header;

    private Table(TableHeader first) {
      header = first;
    }

    private void add(ChangeLog log, LogTable table) {
      TableHeader next = table.header();
      boolean snapshot = next.content() == Content.SNAPSHOT;
      if (snapshot && !next.partial()) {
        pieces.clear();
        header = next;
      } else {
        boolean wasSnapshot = header.content() == Content.SNAPSHOT;
        header =
            new TableHeader(
                next.schema(),
                wasSnapshot ? Content.SNAPSHOT : next.content(),
                wasSnapshot ? header.partial() : next.partial(),
                next.maxDeletes(),
                header.deletesConfirmed() || next.deletesConfirmed());
      }
      if (!table.parts().isEmpty()) {
        pieces.add(new Piece(log, table));
      }
    }

    private boolean takes(TableHeader next) {
      TableSchema schema = header.schema();
      return (next.content() == Content.SNAPSHOT && !next.partial())
          || (schema.columnNames().equals(next.schema().columnNames())
              && schema.types().equals(next.schema().types())
              && schema.key().equals(next.schema().key()));
    }

    TableHeader header() {
      return header;
    }

    boolean hasChanges() {
      return header.content() == Content.SNAPSHOT || !pieces.isEmpty();
    }

    /** Hands on the last change to each key. */
    void read(Path scratch, BiConsumer<Change, RowBatch> out) {
      if (pieces.size() <= 1 || header.schema().key().isEmpty()) {
        readInOrder(pieces, out);
      } else if (!readPastFirst(scratch, out)) {
        try (NetChange net = new NetChange(header.schema(), scratch)) {
          readInOrder(pieces, net::add);
          net.finish(out);
        }
      }
    }

    /**
     * Streams a large first piece, such as a base, past the later pieces' keys, without sorting it.
     * False, with nothing handed on, if it is not large or those keys do not fit in memory.
     */
    private boolean readPastFirst(Path scratch, BiConsumer<Change, RowBatch> out) {
      List<Piece> later = pieces.subList(1, pieces.size());
      if (later.stream().mapToLong(Piece::rows).sum() > pieces.get(0).rows() / 2) {
        return false;
      }
      KeySet changed = new KeySet(header.schema().keyTypes(), new KeySet.Budget());
      AtomicBoolean fits = new AtomicBoolean(true);
      try (NetChange net = new NetChange(header.schema(), scratch)) {
        readInOrder(
            later,
            (change, rows) -> {
              int[] key = header.schema().keyIndexes(change);
              for (int row = 0; row < rows.size() && fits.get(); row++) {
                fits.set(changed.add(rows, key, row));
              }
              if (fits.get()) {
                net.add(change, rows);
              }
            });
        if (fits.get()) {
          readInOrder(
              pieces.subList(0, 1),
              (change, rows) -> {
                int[] key = header.schema().keyIndexes(change);
                RowBatch kept = rows.filter(row -> changed.indexOf(rows, key, row) < 0);
                if (kept.size() > 0) {
                  out.accept(change, kept);
                }
              });
          net.finish(out);
        }
      }
      return fits.get();
    }

    private static void readInOrder(List<Piece> pieces, BiConsumer<Change, RowBatch> out) {
      Downloads downloads = new Downloads();
      pieces.forEach(piece -> downloads.add(piece.log(), piece.table()));
      downloads.read(out);
    }
  }

  private final Map<TableName, Table> tables = new LinkedHashMap<>();
  private Manifest last;
  private long manifestBytes;
  private final List<ChangeLog> logs = new ArrayList<>();

  Fold(ChangeLog first) {
    last = first.manifest();
    add(first);
  }

  /** The logs from the newest base up to this one; null if a base has come since. */
  static @Nullable Fold sinceBase(Feed feed, Position until) {
    Fold fold = null;
    while (fold == null || fold.last().position().sequence() < until.sequence()) {
      List<ChangeLog> logs = feed.backlog(fold == null ? null : fold.last().position()).logs();
      if (logs.isEmpty() || logs.get(0).manifest().position().sequence() > until.sequence()) {
        return null;
      }
      for (ChangeLog log : logs) {
        if (fold == null) {
          fold = new Fold(log);
        } else if (log.manifest().position().sequence() <= until.sequence()) {
          if (fold.isFull()) {
            throw new Failure(
                "Too many logs follow the newest base of " + feed + " to rebuild or verify a table",
                "Have the reader run with --resync, which publishes a new base; a rebuild can also run this job with --resync");
          }
          if (!fold.takes(log)) {
            throw new Failure(
                "The columns of a partial table have changed since the newest base of " + feed,
                "Have the reader run with --resync, which publishes a new base");
          }
          fold.add(log);
        }
      }
    }
    return fold;
  }

  /** False if the log changes the columns of a table whose earlier rows still count. */
  boolean takes(ChangeLog log) {
    return log.manifest().tables().stream()
        .allMatch(
            next -> {
              Table table = tables.get(next.header().schema().name());
              return table == null || table.takes(next.header());
            });
  }

  void add(ChangeLog log) {
    for (LogTable table : log.manifest().tables()) {
      tables
          .computeIfAbsent(table.header().schema().name(), name -> new Table(table.header()))
          .add(log, table);
    }
    last = log.manifest();
    logs.add(log);
    manifestBytes += log.manifestBytes();
  }

  boolean isFull() {
    return manifestBytes >= MOST_MANIFEST_BYTES;
  }

  Manifest last() {
    return last;
  }

  List<ChangeLog> logs() {
    return logs;
  }

  List<TableSchema> schemas() {
    return tables.values().stream().map(table -> table.header().schema()).toList();
  }

  Table table(TableName name) {
    return requireNonNull(tables.get(name));
  }
}
