package dev.rowferry.agent.capture;

import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.read.RowSource;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.work.Pipe;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.Spool;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.LongStream;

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
  private final Path scratch;
  private final Progress progress;
  private long deleted;

  public TableCapture(TablePlan plan, SourceSnapshot source, Path scratch, Progress progress) {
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
    if (schema.key().isEmpty()) {
      keyless(state, content, output);
    } else if (content == Content.DELTA && source.isolation() == Sessions.Isolation.COMMITTED) {
      compareAndConfirm(state, counting(output.open(content)));
    } else {
      compare(state, counting(output.open(content)));
    }
    // Of a snapshot, only the net loss is known here. Writers count exactly.
    return new Deletes(plan.partial() ? deleted : Math.max(deleted, before - rows(state)), before);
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

  private void compare(TableState state, BiConsumer<Change, RowBatch> out) {
    Coverage coverage = plan.partial() ? Coverage.SOME : Coverage.ALL;
    try (Diff diff = new Diff(plan.schema(), state, coverage, scratch, out)) {
      read(rows()::scan, diff::add);
      diff.finish();
    }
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
        if (plan.readsByKey()) {
          read(sink -> missed.replay(keys -> rows().read(keys, sink)), diff::add);
        } else if (!missed.isEmpty()) {
          // These keys mean nothing to the source, so the second look is at every row.
          read(rows()::scan, diff::add);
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
          rows()::scan,
          batch -> {
            sumAndCount[0] += LongStream.of(hasher.hashRows(batch)).sum();
            sumAndCount[1] += batch.size();
            sink.accept(batch);
          });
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

  /** Runs a read on this thread, and shapes its batches for the sink on another. */
  private void read(Consumer<Consumer<RowBatch>> read, Consumer<RowBatch> sink) {
    try (RowStream shaped = plan.open(scratch, sink);
        Pipe pipe = new Pipe("diff")) {
      read.accept(
          batch -> {
            progress.read(plan.name(), batch.size());
            pipe.put(() -> shaped.accept(batch));
          });
      pipe.drain();
      shaped.finish();
    }
  }
}
