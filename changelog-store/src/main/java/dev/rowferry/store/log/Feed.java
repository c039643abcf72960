package dev.rowferry.store.log;

import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.connection.KeyList;
import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.crypto.PublicKey;
import dev.rowferry.store.folder.Folder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One feed of a drop, as one home sees it. Whatever it returns has been verified, and whatever
 * cannot be is a {@link RefusedLog}. It keeps nothing between calls, and is safe for several
 * threads.
 */
public final class Feed {
  private final FeedFiles files;
  private final Chain chain;
  private final Clock clock;

  /** The home's own key need not be in either list. */
  public Feed(
      Folder drop,
      String name,
      Keyring keyring,
      List<PublicKey> recipients,
      List<PublicKey> publishers,
      Clock clock) {
    files = new FeedFiles(drop, new Layout(name), new Trust(keyring, recipients, publishers));
    chain = new Chain(files);
    this.clock = clock;
  }

  /** With the keys that a connection lists for the feed. */
  public static Feed of(Folder drop, FolderSpec spec, String name, Keyring keyring, Clock clock) {

    Function<KeyList, List<PublicKey>> keys =
        list ->
            list.forFeed(name).stream()
                // An agent has spelled it out by now; elsewhere it stands for nobody.
                .filter(entry -> !entry.equals(KeyList.FLEET))
                .map(PublicKey::parse)
                .toList();
    return new Feed(
        drop, name, keyring, keys.apply(spec.recipients()), keys.apply(spec.publishers()), clock);
  }

  /** The feeds of a drop, in order. It lists every file. */
  public static List<String> names(Folder drop) {
    Set<String> names = new TreeSet<>();
    drop.list(
        "",
        file -> {
          if (Layout.manifestSequence(file.path()).isPresent()) {
            names.add(file.path().substring(0, file.path().indexOf('/')));
          }
        });
    return names.stream().filter(Layout::isFeedName).toList();
  }

  public String name() {
    return files.layout().feed();
  }

  /** The last log. Only a feed without a heartbeat has to be listed. */
  public Optional<Position> head() {
    return head(null);
  }

  /** The same, and with no signature to check if the position that was last known is still it. */
  public Optional<Position> head(@Nullable Position known) {
    long last = files.last(known == null ? 0 : known.sequence());
    return files
        .unverified(last)
        .map(head -> head.position().equals(known) ? head : files.verify(head, last))
        .map(Envelope::position);
  }

  public boolean isEmpty() {
    return files.last(0) == 0;
  }

  /** The sequences of the manifests that are there, in order and unverified. */
  public long[] sequences() {
    return files.sequences();
  }

  public Optional<ChangeLog> read(long sequence) {
    return files.verified(sequence).map(files::open);
  }

  public Optional<ChangeLog> newestBase() {
    return chain.newestBase();
  }

  /**
   * What a writer at this position must apply next. One with no position starts at the newest base,
   * and so does one at a gap, if that base is past the gap.
   *
   * @throws RefusedLog if the very next log is missing or refused, or the feed does not contain the
   *     position
   */
  public Backlog backlog(@Nullable Position position) {
    return chain.after(position);
  }

  /** The same, from a log on, whatever came before it. */
  public Backlog backlogFrom(ChangeLog first) {
    return chain.from(first, null);
  }

  /**
   * Whether the logs that take a writer from this position to the head are there, with their parts.
   * A direct job publishes a base when they are not.
   */
  public boolean serves(@Nullable Position position, Position head) {
    try {
      Position at = position;
      while (!head.equals(at)) {
        List<ChangeLog> logs = backlog(at).logs();
        if (logs.isEmpty() || !logs.stream().allMatch(this::hasParts)) {
          return false;
        }
        at = logs.get(logs.size() - 1).manifest().position();
      }
      return true;
    } catch (RefusedLog e) {
      return false;
    }
  }

  private boolean hasParts(ChangeLog log) {
    return log.manifest().tables().stream()
        .flatMap(table -> table.parts().stream())
        .allMatch(part -> files.drop().read(part.path(), 1).isPresent());
  }

  /** Whether the head is not encrypted for every recipient, so that the next log must be a base. */
  public boolean hasNewRecipient(Position head) {
    List<String> wanted = files.trust().recipients().stream().map(PublicKey::fingerprint).toList();
    return files.at(head).filter(log -> log.wrappedKeys().keySet().containsAll(wanted)).isEmpty();
  }

  /** Begins the log after the head, or with null the first log of a new feed. */
  public LogDraft draft(@Nullable Position previous, long epoch) {
    return new LogDraft(files, clock, previous, epoch);
  }

  /** Tells writers that the reader has just run. Call it after every run that others follow. */
  public void beat(Position head) {
    byte[] file = new Heartbeat(name(), clock.instant(), head).write(files.trust().signer());
    files.drop().replace(files.layout().heartbeat(), file);
  }

  public Optional<Heartbeat> heartbeat() {
    return files.heartbeat();
  }

  /** Fails unless the reader of the feed that a writer is in has run within the time. */
  public void requireFresh(@Nullable Position position, Duration staleAfter) {
    Optional<Instant> lastRun =
        heartbeat()
            .filter(beat -> position == null || beat.head().feedId().equals(position.feedId()))
            .map(Heartbeat::time);
    if (lastRun.filter(time -> !time.plus(staleAfter).isBefore(clock.instant())).isEmpty()) {
      throw new StaleFeed(
          this,
          lastRun.map(time -> "its reader last ran at " + time).orElse("it has no heartbeat"),
          staleAfter);
    }
  }

  /** What keeping logs for this long means for the feed. */
  public Retention keeping(Duration keep) {
    return new Retention(files, clock.instant(), keep);
  }

  /** Reads every log and part. It goes on past a fault, to find them all. */
  public FeedCheck check() {
    return FeedCheck.of(files);
  }

  /** Deletes the logs up to and including this one. The feed's last manifest always stays. */
  public void deleteThrough(long sequence) {
    new Cleaner(files).deleteThrough(sequence);
  }

  /** Deletes the parts of runs that crashed or lost, and that can no longer become a log. */
  public void cleanLeftovers() {
    new Cleaner(files).deleteLeftovers(clock.instant());
  }

  /**
   * Deletes the parts of every draft after the head. Only for a private drop under the job's lock,
   * since elsewhere they may be those of a reader that is about to publish.
   */
  public void deleteDrafts(@Nullable Position head) {
    new Cleaner(files).deleteRuns(head == null ? 1 : head.sequence() + 1, path -> true);
  }

  @Override
  public String toString() {
    return files.title();
  }
}
