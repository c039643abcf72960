package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.job.Publish;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.row.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** From a source to a feed in a drop. */
final class ReaderJob {
  private ReaderJob() {}

  static RunReport run(Run run) {
    Publish publish = requireNonNull(run.job().publish());
    run.connections().writable(publish.drop());
    FolderSpec drop = run.connections().folder(publish.drop());
    try (JobFolder folder = JobFolder.lock(run.home(), run.job(), identity(run));
        Folder files = Folders.open(drop);
        SourceSnapshot source = run.openSource()) {
      Feed feed = run.feed(files, drop, publish.feed());
      List<TablePlan> plans = run.plan(source, feed);
      return Engine.withSoundState(
          folder,
          () -> {
            try (Reader reader = new Reader(run, feed, folder)) {
              Position head = reader.head();
              Set<TableName> snapshots =
                  head != null && needsBase(feed, head, publish)
                      ? plans.stream().map(TablePlan::name).collect(Collectors.toSet())
                      : Set.of();
              RunReport report = reader.publish(source, plans, snapshots, Reader.Listener.NONE);
              if (!run.isDry()) {
                Position now = requireNonNull(reader.head());
                feed.beat(now);
                prune(run, feed, now, publish);
              }
              return report;
            }
          });
    }
  }

  private static boolean needsBase(Feed feed, Position head, Publish publish) {
    return feed.hasNewRecipient(head)
        || (publish.keep() != null && feed.keeping(publish.keep()).needsBase(head));
  }

  private static void prune(Run run, Feed feed, Position head, Publish publish) {
    if (publish.keep() != null) {
      long through = feed.keeping(publish.keep()).pruneIfDue(head);
      if (through > 0) {
        run.progress().notice("Pruned " + feed + " up to log " + through);
      }
    }
  }

  /** What tells this job's folder from those of others with its name. */
  static String identity(Run run) {
    Publish publish = requireNonNull(run.job().publish());
    return run.connections().folder(publish.drop()).address() + "/" + publish.feed();
  }
}
