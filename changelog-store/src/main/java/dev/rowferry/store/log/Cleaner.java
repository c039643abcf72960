package dev.rowferry.store.log;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.Predicate;

/** Deletes from a feed, in an order that a crash may cut anywhere. */
record Cleaner(FeedFiles files) {
  private static final Duration LONGEST_WRITE = Duration.ofDays(1);

  // Oldest first and manifests before parts: what is left is always an unbroken run of whole logs.
  void deleteThrough(long sequence) {
    long[] all = files.sequences();
    if (all.length == 0) {
      return;
    }
    for (int i = 0; i < all.length - 1 && all[i] <= sequence; i++) {
      files.drop().delete(files.layout().manifest(all[i]));
    }
    long through = Math.min(sequence, all[all.length - 1]);
    delete(
        files.layout().data(), path -> Layout.dataSequence(path).orElse(Long.MAX_VALUE) <= through);
  }

  void deleteLeftovers(Instant now) {
    files
        .drop()
        .list(
            files.layout().feed() + "/",
            file -> {
              if (file.isTemporary() && file.modified().isBefore(now.minus(LONGEST_WRITE))) {
                files.drop().delete(file.path());
              }
            });
    long[] all = files.sequences();
    if (all.length > 0) {
      delete(files.layout().data(), new Leftovers(all));
    }
  }

  void deleteRuns(long sequence, Predicate<String> paths) {
    delete(files.layout().runs(sequence), paths);
  }

  private void delete(String prefix, Predicate<String> paths) {
    files
        .drop()
        .list(
            prefix,
            file -> {
              if (paths.test(file.path())) {
                files.drop().delete(file.path());
              }
            });
  }

  /**
   * A run is a leftover once its log's place is taken by another, or has been pruned. Parts at a
   * gap or past the head stay, since their manifest may yet come.
   */
  private final class Leftovers implements Predicate<String> {
    private final long[] sequences;
    private long lastSequence = -1;
    private String winner = "";

    Leftovers(long[] sequences) {
      this.sequences = sequences;
    }

    @Override
    public boolean test(String path) {
      long sequence = Layout.dataSequence(path).orElse(Long.MAX_VALUE);
      if (Arrays.binarySearch(sequences, sequence) < 0) {
        return sequence < sequences[0];
      }
      if (sequence != lastSequence) {
        winner = files.unverified(sequence).map(files::runPrefix).orElse("");
        lastSequence = sequence;
      }
      return !path.startsWith(winner);
    }
  }
}
