package dev.rowferry.agent.capture;

import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.read.QueryRows;
import dev.rowferry.agent.read.RowSource;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.shape.BadRows;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.work.Pipe;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.Spool;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Finds what changed in one table: reads it, and passes its rows through the diff. */
public final class TableCapture {
  private static final String CONTENT = "content";
  private static final String ROWS = "rows";

  /** Where a table's changes go. */
  public interface Output {
    /** Called once, before any change. */
    BiConsumer<Change, RowBatch> open(Content content);
  }

  /** How many rows went, of how many that there were. */
  public record Deletes(long rows, long of) {}

  private final TablePlan plan;
  private final SourceSnapshot source;
  private final SourceLogs logs;
  private final Path scratch;
  private final Progress progress;
  private @Nullable Increment increment;
  private long deleted;

  public TableCapture(
      TablePlan plan, SourceSnapshot source, SourceLogs logs, Path scratch, Progress progress) {
    this.logs = logs;
    this.plan = plan;
    this.source = source;
    this.scratch = scratch;
    this.progress = progress;
  }

  /** Gives a snapshot if that is wanted, or if the state cannot give a delta. */
  public Deletes run(StateStore store, Content wanted, Output output) {
    TableSchema schema = plan.schema();
    long before = store.published(plan.name()).map(TableCapture::rows).orElse(0L);
    Optional<TableState> known =
        wanted == Content.SNAPSHOT || plan.options().capture() == Capture.SNAPSHOT
            ? Optional.empty()
            : store.carryOn(schema);
    TableState state = known.orElseGet(() -> store.startAgain(schema));
    Content content = known.isPresent() ? Content.DELTA : Content.SNAPSHOT;
    if (rows() instanceof QueryRows rows && rows.parameters() != null) {
      increment = new Increment(plan, rows, state, logs, progress);
    } else {
      Increment.forget(state);
    }
    Optional<Wanted> keys = increment == null ? Optional.empty() : increment.wanted(scratch);
    if (schema.key().isEmpty()) {
      keyless(state, content, output);
    } else {
      BiConsumer<Change, RowBatch> out = counting(output.open(content));
      if (keys.isEmpty() || !compareKeys(state, keys.get(), out)) {
        compareAll(state, content, out);
      }
    }
    if (increment != null) {
      increment.end();
    }
    // Of a snapshot, only the net loss is known here. Writers count exactly.
    return new Deletes(plan.partial() ? deleted : Math.max(deleted, before - rows(state)), before);
  }

  /** Has the table's next read take every row, whatever a watermark or a log would say. */
  public static void compareInFull(StateStore store, TableName table) {
    store.published(table).ifPresent(Increment::makeDue);
  }

  private static long rows(TableState state) {
    String keyless = state.notes().get(ROWS);
    return keyless == null ? state.rows() : Long.parseLong(keyless);
  }

  private BiConsumer<Change, RowBatch> counting(BiConsumer<Change, RowBatch> out) {
    return (change, batch) -> {
      deleted += change == Change.DELETE ? batch.size() : 0;
      out.accept(change, batch);
    };
  }

  private void compareAll(TableState state, Content content, BiConsumer<Change, RowBatch> out) {
    if (plan.options().changes() != null) {
      read(this::scan, new ChangeRecords(plan, state, scratch, out));
    } else if (content == Content.DELTA
        && !plan.partial()
        && source.isolation() == Sessions.Isolation.COMMITTED) {
      compareAndConfirm(state, out);
    } else {
      compare(state, out);
    }
  }

  private void compare(TableState state, BiConsumer<Change, RowBatch> out) {
    Coverage coverage = plan.partial() ? Coverage.SOME : Coverage.ALL;
    try (Diff diff = new Diff(plan.schema(), state, coverage, scratch, out)) {
      read(this::scan, into(diff));
      diff.finish();
    }
  }

  /** Returns false, with nothing handed on, if the source did not find rows that it has. */
  private boolean compareKeys(TableState state, Wanted wanted, BiConsumer<Change, RowBatch> out) {
    int count = wanted.keys().size();
    // Against an empty state, rows would be handed on before they were all known to be found.
    if (count == 0 || state.rows() == 0) {
      return count == 0;
    }
    RowBatch keys = wanted.keys().batch(0, count);
    int[] key = plan.source().keyIndexes();
    BitSet found = new BitSet(count + 1);
    try (Diff diff = new Diff(plan.schema(), state, Coverage.SOME, scratch, out)) {
      read(
          sink ->
              rows()
                  .read(
                      keys,
                      sink.andThen(
                          batch ->
                              IntStream.range(0, batch.size())
                                  .forEach(
                                      row ->
                                          found.set(wanted.keys().indexOf(batch, key, row) + 1)))),
          into(diff));
      found.clear(0);
      if (found.cardinality() < wanted.present()) {
        return false;
      }
      if (plan.options().deletes()) {
        diff.asked(keys);
      }
      diff.finish();
    }
    return true;
  }

  /** Shapes rows on their way into a diff. */
  private RowStream into(Diff diff) {
    Shape shape = plan.shape();
    Increment stamper = increment;
    if (stamper != null && stamper.keepsStamps()) {
      return RowStream.of(
          read ->
              shape.apply(read, BadRows.STOP, rows -> diff.add(rows, stamper.stamps(read, rows))));
    }
    return ShapedChanges.open(
        plan,
        scratch,
        (change, rows) -> {
          if (change == Change.UPSERT) {
            diff.add(rows);
          } else {
            diff.asked(rows);
          }
        });
  }

  /** Without a snapshot a scan can miss a row that moves, so each that seems gone is asked for. */
  private void compareAndConfirm(TableState state, BiConsumer<Change, RowBatch> out) {
    try (NetChange net = new NetChange(plan.schema(), scratch);
        Spool missed = new Spool(scratch)) {
      compare(
          state,
          (change, batch) -> {
            net.add(change, batch);
            if (change == Change.DELETE) {
              missed.add(batch);
            }
          });
      try (Diff diff = new Diff(plan.schema(), state, Coverage.SOME, scratch, net::add)) {
        if (plan.readsByKey() && rows().findsByKey()) {
          read(sink -> missed.replay(keys -> rows().read(keys, sink)), into(diff));
        } else if (!missed.isEmpty()) {
          // These keys mean nothing to the source, so the second look is at every row.
          read(this::scan, into(diff));
        }
        diff.finish();
      }
      net.finish(out);
    }
  }

  /** Rows without a key are compared as a whole, by a sum of hashes that ignores their order. */
  private void keyless(TableState state, Content content, Output output) {
    RowHasher hasher = new RowHasher();
    long[] sumAndCount = new long[2];
    try (Spool spool = new Spool(scratch)) {
      Consumer<RowBatch> sink = content == Content.SNAPSHOT ? snapshot(output) : spool::add;
      read(
          this::scan,
          plan.open(
              scratch,
              batch -> {
                sumAndCount[0] += LongStream.of(hasher.hashRows(batch)).sum();
                sumAndCount[1] += batch.size();
                sink.accept(batch);
              }));
      Map<String, String> now =
          Map.of(CONTENT, Long.toHexString(sumAndCount[0]), ROWS, Long.toString(sumAndCount[1]));
      if (content == Content.DELTA && state.notes().entrySet().containsAll(now.entrySet())) {
        output.open(Content.DELTA);
      } else if (content == Content.DELTA) {
        spool.replay(snapshot(output));
      }
      state.notes().putAll(now);
    }
  }

  private static Consumer<RowBatch> snapshot(Output output) {
    BiConsumer<Change, RowBatch> out = output.open(Content.SNAPSHOT);
    return batch -> out.accept(Change.UPSERT, batch);
  }

  private RowSource rows() {
    return source.rows(plan.name());
  }

  private void scan(Consumer<RowBatch> sink) {
    if (increment == null) {
      rows().scan(sink);
    } else {
      increment.scan(sink);
    }
  }

  /** Runs a read on this thread, and hands its batches to the stream on another. */
  private void read(Consumer<Consumer<RowBatch>> read, RowStream stream) {
    try (stream;
        Pipe pipe = new Pipe("diff")) {
      read.accept(
          batch -> {
            progress.read(plan.name(), batch.size());
            if (increment != null) {
              increment.see(batch);
            }
            pipe.put(() -> stream.accept(batch));
          });
      pipe.drain();
      stream.finish();
    }
  }
}
