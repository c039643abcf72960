package dev.rowferry.store.log;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.failure.UnknownOutcome;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A log in the making: tables, then {@link #seal}, then {@link #publish}. It touches neither the
 * drop nor a key before its first batch, and reads its own parts as soon as they are sealed.
 */
public final class LogDraft implements PartReader, AutoCloseable {
  private final FeedFiles files;
  private final Clock clock;
  private final @Nullable Position previous;
  private final long sequence;
  private final long epoch;
  private @Nullable DraftParts parts;
  private byte @Nullable [] manifest;
  private @Nullable ChangeLog log;
  private boolean mayBePublished;

  LogDraft(FeedFiles files, Clock clock, @Nullable Position previous, long epoch) {
    if (previous != null && epoch < previous.epoch()) {
      throw new RefusedLog(
          RefusedLog.Reason.LOWER_EPOCH,
          "A reader of epoch "
              + previous.epoch()
              + " has taken over "
              + files.title()
              + " from this one, of epoch "
              + epoch,
          "Leave the job to the agent that now holds it");
    }
    this.files = files;
    this.clock = clock;
    this.previous = previous;
    this.epoch = epoch;
    sequence = previous == null ? 1 : previous.sequence() + 1;
  }

  /**
   * Begins a table; several may be open at once.
   *
   * @param sealed is given each part, one at a time, on a thread that is adding or finishing
   */
  public TableDraft table(TableHeader header, Consumer<Part> sealed) {
    return new TableDraft(header, this::parts, sealed);
  }

  @Override
  public void read(TableSchema schema, Part part, Consumer<RowBatch> sink) {
    parts().read(schema, part, sink);
  }

  /** Waits until the parts are stored, then builds and signs the manifest without writing it. */
  public Position seal(boolean base, List<LogTable> tables, Map<String, String> notes) {
    DraftParts stored = parts();
    stored.awaitUploads();
    long lastBase = lastBase();
    Envelope.Header header =
        new Envelope.Header(
            files.layout().feed(),
            previous == null ? UUID.randomUUID() : previous.feedId(),
            sequence,
            epoch,
            previous == null ? Envelope.NO_PREVIOUS : previous.manifestHash(),
            clock.instant(),
            base ? sequence : lastBase,
            stored.run());
    Trust trust = files.trust();
    byte[] body = ManifestBody.write(tables, notes);
    byte[] file = Envelope.write(header, body, stored.key(), trust.recipients(), trust.signer());
    try {
      // A manifest that writers would refuse must never become part of the feed.
      log = files.open(new Envelope(file, files.title(sequence)), stored.key());
    } catch (Malformed e) {
      throw new Failure(
          files.title(sequence) + " cannot be written: " + e.reason(),
          "Give the job fewer tables or columns, each with a name of its own");
    }
    manifest = file;
    return log.manifest().position();
  }

  // Had the previous log been pruned, creating the next one's manifest would fork the feed.
  private long lastBase() {
    if (previous != null) {
      return files.at(previous).orElseThrow(this::overtaken).header().newestBase();
    }
    if (files.last(0) != 0) {
      throw overtaken();
    }
    return 0;
  }

  /**
   * The commit point.
   *
   * @throws UnknownOutcome if the drop could not be asked whether the manifest arrived
   */
  public ChangeLog publish() {
    if (manifest == null || log == null) {
      throw new IllegalStateException("the draft is not sealed");
    }
    mayBePublished = true;
    if (!create(manifest)) {
      mayBePublished = false;
      throw overtaken();
    }
    String own = parts().prefix();
    quietly(() -> new Cleaner(files).deleteRuns(sequence, path -> !path.startsWith(own)));
    return log;
  }

  private boolean create(byte[] file) {
    String path = files.layout().manifest(sequence);
    PassingFault fault = new PassingFault("The manifest exists but cannot be read", "Try again");
    try {
      if (files.drop().create(path, file)) {
        return true;
      }
    } catch (PassingFault e) {
      fault = e;
    }
    try {
      Optional<byte[]> found = files.drop().read(path, file.length + 1);
      if (found.isPresent()) {
        return Arrays.equals(found.get(), file);
      }
    } catch (PassingFault e) {
      fault.addSuppressed(e);
    }
    // Even if it is absent now, the request may still be on its way.
    throw new UnknownOutcome(
        files.title(sequence) + " may or may not have been published: " + fault.problem(),
        fault.detail(),
        fault);
  }

  /** A rival that wins deletes this draft's parts, which an upload then meets as a fault. */
  public Failure explain(PassingFault fault) {
    try {
      boolean lost =
          !mayBePublished && files.drop().read(files.layout().manifest(sequence), 1).isPresent();
      return lost ? overtaken() : fault;
    } catch (Failure e) {
      return fault;
    }
  }

  private Failure overtaken() {
    return new Failure(
        "Another reader published to "
            + files.title()
            + " during this run, which published nothing",
        "Give each reader a feed of its own, or stop one of them, and run the job again");
  }

  private synchronized DraftParts parts() {
    if (parts == null) {
      parts = new DraftParts(files.drop(), files.layout(), sequence);
    }
    return parts;
  }

  /** Deletes the parts, unless the manifest may exist. */
  @Override
  public synchronized void close() {
    if (parts != null) {
      parts.close();
      String own = parts.prefix();
      if (!mayBePublished) {
        quietly(() -> new Cleaner(files).deleteRuns(sequence, path -> path.startsWith(own)));
      }
    }
  }

  private static void quietly(Runnable cleaning) {
    try {
      cleaning.run();
    } catch (Failure e) {
      // Leftovers harm nothing, and the next log or prune removes them.
    }
  }
}
