package dev.rowferry.agent.run;

import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.read.RowSource;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.run.Inspection.Preview;
import dev.rowferry.agent.shape.BadRows;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.subset.SubsetCount;
import dev.rowferry.agent.subset.SubsetSnapshot;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.LogTable;
import dev.rowferry.store.log.Part;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a table as it is published, and as each target that shapes it would have it.
 */
final class Previews {
  /** A filter that keeps a fair share finds its rows among so many, with no need to read all. */
  private static final int SAMPLE_ROWS = 10_000;

  /** Hands on a table's rows as logs would have them. */
  interface Rows {
    /** Reads at least so many rows, or with null all, and returns whether there may be more. */
    boolean read(@Nullable Integer count, Consumer<RowBatch> sink);
  }

  private record ShapedFor(String target, Shape shape) {}

  private final Run run;
  private final int wanted;
  private final Map<TableName, List<ShapedFor>> shaped = new HashMap<>();
  private final Set<TableName> sentAsPublished = new HashSet<>();

  Previews(Run run, List<TableSchema> tables, int wanted) {
    this.run = run;
    this.wanted = wanted;
    for (TargetSpec target : run.job().targets()) {
      for (TargetPlan plan : run.plan(target, tables)) {
        if (plan.shaping().isIdentity()) {
          sentAsPublished.add(plan.name());
        } else {
          shaped
              .computeIfAbsent(plan.name(), name -> new ArrayList<>())
              .add(new ShapedFor(target.connection(), plan.shaping()));
        }
      }
    }
  }

  List<Preview> of(TablePlan plan, SourceSnapshot snapshot) {
    RowSource source = snapshot.rows(plan.name());
    return of(
        plan.schema(),
        snapshot instanceof SubsetSnapshot subset ? subset.count(plan.name()) : null,
        (count, sink) -> {
          long[] read = {0};
          try (RowStream rows = plan.open(scratch(), sink)) {
            if (count == null || plan.shape().limit() != null) {
              source.scan(rows);
            } else {
              source.sample(count, rows.andThen(batch -> read[0] += batch.size()));
            }
            rows.finish();
          }
          return count != null && read[0] >= count;
        });
  }

  List<Preview> of(ChangeLog log, LogTable table) {
    TableSchema schema = table.header().schema();
    return of(
        schema,
        null,
        (count, sink) -> {
          long read = 0;
          for (Part part : table.parts()) {
            if (count != null && read >= count) {
              return true;
            } else if (part.change() == Change.UPSERT) {
              log.read(schema, part, sink);
              read += part.rows();
            }
          }
          return false;
        });
  }

  private List<Preview> of(TableSchema table, @Nullable SubsetCount counted, Rows rows) {
    List<ShapedFor> targets = shaped.getOrDefault(table.name(), List.of());
    boolean limited = targets.stream().anyMatch(target -> target.shape().limit() != null);
    for (Integer count = limited ? null : Math.max(1, wanted);
        ;
        count = count != null && count < SAMPLE_ROWS ? Integer.valueOf(SAMPLE_ROWS) : null) {
      List<Preview> previews = new ArrayList<>();
      List<RowStream> streams = new ArrayList<>();
      if (targets.isEmpty() || sentAsPublished.contains(table.name())) {
        streams.add(RowStream.of(gather(table, null, counted, previews)));
      }
      try {
        for (ShapedFor target : targets) {
          streams.add(
              target
                  .shape()
                  .open(
                      scratch(),
                      BadRows.STOP,
                      gather(target.shape().output(), target.target(), counted, previews)));
        }
        boolean more = rows.read(count, batch -> streams.forEach(stream -> stream.accept(batch)));
        streams.forEach(RowStream::finish);
        if (!more || previews.stream().allMatch(preview -> preview.rows().size() == wanted)) {
          return previews;
        }
      } finally {
        streams.forEach(RowStream::close);
      }
    }
  }

  private Consumer<RowBatch> gather(
      TableSchema table,
      @Nullable String target,
      @Nullable SubsetCount counted,
      List<Preview> previews) {
    RowBatch first = RowBatch.empty(table.types());
    previews.add(new Preview(table, target, first, previews.isEmpty() ? counted : null));
    return batch -> {
      for (int row = 0; row < batch.size() && first.size() < wanted; row++) {
        first.addRow(batch, row);
      }
    };
  }

  private Path scratch() {
    return run.home().folder("scratch");
  }
}
