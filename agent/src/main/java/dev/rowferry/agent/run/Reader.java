package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.SourceLogs;
import dev.rowferry.agent.capture.StateStore;
import dev.rowferry.agent.capture.TableCapture;
import dev.rowferry.agent.plan.DeleteGuard;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Amount;
import dev.rowferry.store.crypto.KeyPair;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.LogDraft;
import dev.rowferry.store.log.LogTable;
import dev.rowferry.store.log.Part;
import dev.rowferry.store.log.PartReader;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableDraft;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads a source, and publishes what changed as the next log of a feed. */
final class Reader implements AutoCloseable {
  /** Follows a log as it is made. */
  interface Listener {
    Listener NONE = new Listener() {};

    /** Always first. */
    default void begun() {}

    /** The table will very likely have parts. It may be said more than once. */
    default void changing(TableHeader table) {}

    /** On any thread. All of a table's parts come before the next table's. */
    default void sealed(PartReader log, TableHeader table, Part part) {}

    default void published(ChangeLog log) {}

    /** Always last, while the parts can still be read. */
    default void ended() {}
  }

  /** A read of so many rows leaves time to get ready for signing, in case it finds changes. */
  private static final long LONG_READ_ROWS = 100_000;

  private final Run run;
  private final Feed feed;
  private final JobFolder folder;
  private final StateStore state;
  private @Nullable Position head;

  Reader(Run run, Feed feed, JobFolder folder) {
    this.run = run;
    this.feed = feed;
    this.folder = folder;
    state = StateStore.open(folder.state());
    boolean open = false;
    try {
      head = feed.head(state.lastPosition().orElse(null)).orElse(null);
      state.resume(head);
      open = true;
    } finally {
      if (!open) {
        state.close();
      }
    }
  }

  /** The feed's last log, which after {@link #publish} may be the new one. */
  @Nullable Position head() {
    return head;
  }

  /** See {@link TableCapture#compareInFull}. */
  void compareInFull(TableName table) {
    TableCapture.compareInFull(state, table);
  }

  /** Whether the next log must be a base, whatever the targets need. */
  boolean needsBase() {
    return !state.isCurrent() || run.options().hasForAll(Flag.RESYNC);
  }

  /**
   * Reads every table and closes the source. It publishes nothing if nothing changed.
   *
   * @param snapshots the tables to send whole in any case; all of them make a base
   */
  RunReport publish(
      SourceSnapshot source, List<TablePlan> plans, Set<TableName> snapshots, Listener listener) {
    long epoch = run.options().epoch() == 0 && head != null ? head.epoch() : run.options().epoch();
    Tally tally = new Tally();
    try (LogDraft draft = feed.draft(head, epoch);
        SourceLogs logs = new SourceLogs(run.progress())) {
      try {
        Notes notes = new Notes(run, feed);
        Map<String, String> noted = notes.next(plans, source.address());
        // Before targets begin: a new slot waits for every open transaction of its server.
        logs.find(source, plans, state, run.job().name());
        logs.check();
        if (run.isDry()) {
          logs.leaveUnread();
        }
        logs.collect();
        listener.begun();

        List<LogTable> tables = new ArrayList<>();
        for (TablePlan plan : plans) {
          boolean whole =
              needsBase()
                  || snapshots.contains(plan.name())
                  || run.options().has(Flag.RESYNC, plan.name());
          tables.add(
              capture(
                  source,
                  logs,
                  plan,
                  whole ? Content.SNAPSHOT : Content.DELTA,
                  draft,
                  listener,
                  tally));
        }
        source.close();
        boolean changed =
            state.lostTables()
                || notes.areNew(noted)
                || tables.stream().anyMatch(t -> isSnapshot(t) || !t.parts().isEmpty());
        if (!run.isDry()) {
          commit(draft, tables, noted, changed, listener);
          logs.acknowledge();
        }
        return tally.report(head == null ? 0 : head.sequence(), changed && !run.isDry());
      } catch (PassingFault e) {
        throw draft.explain(e);
      } finally {
        listener.ended();
      }
    }
  }

  private void commit(
      LogDraft draft,
      List<LogTable> tables,
      Map<String, String> notes,
      boolean changed,
      Listener listener) {
    if (changed) {
      Position next = draft.seal(tables.stream().allMatch(Reader::isSnapshot), tables, notes);
      state.save(next);
      ChangeLog log = draft.publish();
      head = next;
      listener.published(log);
    } else {
      state.save(requireNonNull(head));
    }
    state.promote();
  }

  private static boolean isSnapshot(LogTable table) {
    return table.header().content() == Content.SNAPSHOT;
  }

  private LogTable capture(
      SourceSnapshot source,
      SourceLogs logs,
      TablePlan plan,
      Content wanted,
      LogDraft draft,
      Listener listener,
      Tally tally) {
    boolean confirmed = run.options().has(Flag.ALLOW_DELETES, plan.name());
    Amount maxDeletes = plan.options().maxDeletes();
    if (state.published(plan.name()).filter(table -> table.rows() >= LONG_READ_ROWS).isPresent()) {
      KeyPair.warmUp();
    }
    AtomicReference<@Nullable TableDraft> opened = new AtomicReference<>();
    TableCapture.Deletes deletes =
        new TableCapture(plan, source, logs, folder.path(), run.progress())
            .run(
                state,
                wanted,
                content -> {
                  TableHeader header =
                      new TableHeader(
                          plan.schema(), content, plan.partial(), maxDeletes, confirmed);
                  TableDraft table =
                      draft.table(header, part -> listener.sealed(draft, header, part));
                  opened.set(table);
                  return tally.counting(
                      plan.name(),
                      (change, batch) -> {
                        if (!run.isDry()) {
                          listener.changing(header);
                          table.add(change, batch);
                        }
                      });
                });
    if (!confirmed) {
      DeleteGuard.check(plan.name().toString(), deletes.rows(), deletes.of(), maxDeletes);
    }
    return requireNonNull(opened.get()).finish();
  }

  @Override
  public void close() {
    state.close();
  }
}
