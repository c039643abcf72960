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
  private record Sealed(PartReader log, TableHeader table, Part part) {}

  private final Writer writer;
  private final Map<TableName, TargetPlan> plans = new LinkedHashMap<>();
  private final BlockingQueue<Optional<Sealed>> parts = new LinkedBlockingQueue<>();
  private final Map<TableName, BiConsumer<Change, RowBatch>> stages = new HashMap<>();
  private volatile @Nullable ChangeLog published;
  private volatile boolean abandoned;
  private @Nullable Apply apply;

  LiveStaging(Writer writer, List<TargetPlan> plans) {
    this.writer = writer;
    plans.forEach(plan -> this.plans.put(plan.name(), plan));
  }

  @Override
  public void sealed(PartReader log, TableHeader table, Part part) {
    parts.add(Optional.of(new Sealed(log, table, part)));
  }

  @Override
  public void published(ChangeLog log) {
    published = log;
    parts.add(Optional.empty());
  }

  @Override
  public void ended() {
    if (published == null) {
      abandoned = true;
      parts.add(Optional.empty());
    }
  }

  /** Follows the reader to its end, on a thread of its own. The reader never waits for it. */
  void follow() {
    try {
      for (Optional<Sealed> next = parts.take();
          next.isPresent() && !abandoned;
          next = parts.take()) {
        Sealed sealed = next.get();
        if (plans.containsKey(sealed.table().schema().name())) {
          BiConsumer<Change, RowBatch> stage = stage(sealed.table());
          Part part = sealed.part();
          sealed
              .log()
              .read(sealed.table().schema(), part, rows -> stage.accept(part.change(), rows));
        }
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
