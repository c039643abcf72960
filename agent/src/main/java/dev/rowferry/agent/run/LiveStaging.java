package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.apply.Apply;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Task;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.LogTable;
import dev.rowferry.store.log.Manifest;
import dev.rowferry.store.log.Part;
import dev.rowferry.store.log.PartReader;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Stages a log in a target while the reader is still making it, and commits once it exists. */
final class LiveStaging implements Reader.Listener {
  private final Writer writer;
  private final Map<TableName, TargetPlan> plans = new LinkedHashMap<>();
  private final BlockingQueue<Optional<Runnable>> steps = new LinkedBlockingQueue<>();
  private final Map<TableName, BiConsumer<Change, RowBatch>> stages = new HashMap<>();
  private volatile @Nullable ChangeLog published;
  private volatile boolean abandoned;
  private @Nullable Apply apply;

  LiveStaging(Writer writer, List<TargetPlan> plans) {
    this.writer = writer;
    plans.forEach(plan -> this.plans.put(plan.name(), plan));
  }

  @Override
  public void changing(TableHeader table) {
    later(table, () -> stage(table));
  }

  @Override
  public void sealed(PartReader log, TableHeader table, Part part) {
    later(
        table,
        () -> log.read(table.schema(), part, rows -> stage(table).accept(part.change(), rows)));
  }

  private void later(TableHeader table, Runnable step) {
    if (plans.containsKey(table.schema().name())) {
      steps.add(Optional.of(step));
    }
  }

  @Override
  public void published(ChangeLog log) {
    published = log;
    steps.add(Optional.empty());
  }

  @Override
  public void ended() {
    if (published == null) {
      abandoned = true;
      steps.add(Optional.empty());
    }
  }

  /** Follows the reader to its end, on a thread of its own. The reader never waits for it. */
  void follow() {
    try {
      for (Optional<Runnable> next = steps.take();
          next.isPresent() && !abandoned;
          next = steps.take()) {
        next.get().run();
      }
      ChangeLog log = published;
      if (log != null) {
        commit(log.manifest());
      }
    } catch (InterruptedException e) {
      throw Task.stopped();
    } finally {
      if (apply != null) {
        apply.close();
      }
    }
  }

  private void commit(Manifest manifest) {
    for (LogTable table : manifest.tables()) {
      TableHeader header = table.header();
      if (header.content() == Content.SNAPSHOT && plans.containsKey(header.schema().name())) {
        stage(header);
      }
    }
    writer.commit(apply(), manifest, manifest.position());
    writer.applied(manifest.position());
  }

  private BiConsumer<Change, RowBatch> stage(TableHeader header) {
    return stages.computeIfAbsent(
        header.schema().name(), name -> apply().stage(requireNonNull(plans.get(name)), header));
  }

  private Apply apply() {
    if (apply == null) {
      apply = writer.target().begin(writer.position(), List.copyOf(plans.values()));
    }
    return apply;
  }
}
