package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.agent.work.Task;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.job.Subscribe;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.log.Feed;
import java.util.List;
import java.util.stream.IntStream;

/** From a feed in a drop to targets, each at its own pace. */
final class WriterJob {
  private WriterJob() {}

  static RunReport run(Run run) {
    Subscribe subscribe = requireNonNull(run.job().subscribe());
    run.job().targets().forEach(target -> run.connections().writable(target.connection()));
    FolderSpec drop = run.connections().folder(subscribe.drop());
    String origin = "the feed " + subscribe.feed() + " of `" + subscribe.drop() + "`";
    try (JobFolder folder = JobFolder.lock(run.home(), run.job(), origin);
        Folder files = Folders.open(drop)) {
      Feed feed = run.feed(files, drop, subscribe.feed());
      Outcomes outcomes = new Outcomes(run.progress());
      List<Writer> writers =
          outcomes.await(
              IntStream.range(0, run.job().targets().size())
                  .mapToObj(i -> Task.start("write", () -> write(run, feed, i, origin, folder)))
                  .toList());
      outcomes.throwAny();
      Tally tally = new Tally();
      writers.forEach(writer -> tally.raiseTo(writer.tally()));
      return tally.report(
          writers.stream()
              .map(Writer::position)
              .mapToLong(at -> at == null ? 0 : at.sequence())
              .min()
              .orElse(0),
          writers.stream().anyMatch(Writer::changed));
    }
  }

  private static Writer write(Run run, Feed feed, int index, String origin, JobFolder folder) {
    TargetSpec spec = run.job().targets().get(index);
    Writer writer = new Writer(run, feed, spec, run.openTarget(index, origin), folder.path());
    writer.applyAfter(run.options().hasForAll(RunOptions.Flag.RESYNC) ? null : writer.position());
    writer.rebuildStale();
    return writer;
  }
}
