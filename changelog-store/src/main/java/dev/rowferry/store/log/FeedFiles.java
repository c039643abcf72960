package dev.rowferry.store.log;

import static dev.rowferry.store.log.Malformed.require;

import dev.rowferry.store.crypto.DataKey;
import dev.rowferry.store.folder.Folder;
import java.util.Optional;
import java.util.stream.LongStream;

/** Finds, verifies and opens a feed's manifests and its heartbeat. */
record FeedFiles(Folder drop, Layout layout, Trust trust) {
  String title() {
    return "feed " + layout.feed() + " in " + drop;
  }

  String title(long sequence) {
    return "Log " + sequence + " of " + title();
  }

  /** Sorted. The only operation whose cost grows with the feed. */
  long[] sequences() {
    LongStream.Builder found = LongStream.builder();
    drop.list(layout.manifests(), file -> Layout.manifestSequence(file.path()).ifPresent(found));
    return found.build().sorted().toArray();
  }

  boolean exists(long sequence) {
    return drop.read(layout.manifest(sequence), 1).isPresent();
  }

  /** The last log's sequence, or 0. The hint is a log that probably exists, or 0. */
  long last(long hint) {
    long found = heartbeatHint().map(head -> Math.max(hint, head.sequence())).orElse(0L);
    if (found == 0 || !exists(found)) {
      long[] all = sequences();
      return all.length == 0 ? 0 : all[all.length - 1];
    }
    // Gallop, since the heartbeat may be far behind.
    for (long step = 1; step > 0; ) {
      if (exists(found + step)) {
        found += step;
        step *= 2;
      } else {
        step /= 2;
      }
    }
    return found;
  }

  Optional<Envelope> unverified(long sequence) {
    try {
      return drop.read(layout.manifest(sequence), Limits.MANIFEST_BYTES + 1)
          .map(bytes -> new Envelope(bytes, title(sequence)));
    } catch (Malformed e) {
      throw RefusedLog.damaged(title(sequence), e.reason());
    }
  }

  Optional<Envelope> verified(long sequence) {
    return unverified(sequence).map(envelope -> verify(envelope, sequence));
  }

  Envelope verify(Envelope envelope, long sequence) {
    trust.verify(envelope.file());
    Envelope.Header header = envelope.header();
    if (!header.feed().equals(layout.feed())) {
      throw RefusedLog.damaged(title(sequence), "it was signed for another feed");
    }
    if (header.sequence() != sequence) {
      throw RefusedLog.damaged(title(sequence), "it was signed as log " + header.sequence());
    }
    return envelope;
  }

  /** The manifest at a trusted position, if it is there. Its hash vouches for it. */
  Optional<Envelope> at(Position position) {
    return unverified(position.sequence()).filter(found -> found.position().equals(position));
  }

  ChangeLog open(Envelope verified) {
    String title = verified.file().title();
    try {
      return open(verified, trust.unwrap(verified.wrappedKeys(), title));
    } catch (Malformed e) {
      throw RefusedLog.damaged(title, e.reason());
    }
  }

  ChangeLog open(Envelope verified, DataKey key) {
    Envelope.Header header = verified.header();
    ManifestBody body = ManifestBody.read(verified.body(key), runPrefix(verified));
    boolean base = header.newestBase() == header.sequence();
    require(
        !base || body.tables().stream().allMatch(t -> t.header().content() == Content.SNAPSHOT),
        "it is a base, but not every table in it is a snapshot");
    Manifest manifest =
        new Manifest(
            verified.position(),
            header.previousHash().equals(Envelope.NO_PREVIOUS) ? null : header.previousHash(),
            header.created(),
            base,
            body.tables(),
            body.notes());
    return new ChangeLog(
        manifest, verified.file().signer(), body.plainBytes(), new StoredParts(drop, key));
  }

  String runPrefix(Envelope envelope) {
    return layout.run(envelope.header().sequence(), envelope.header().run());
  }

  /** What the heartbeat says, unchecked: good only for deciding where to look. */
  Optional<Position> heartbeatHint() {
    try {
      return heartbeatFile().map(file -> Heartbeat.read(file).head());
    } catch (Malformed | RefusedLog e) {
      return Optional.empty();
    }
  }

  Optional<Heartbeat> heartbeat() {
    try {
      Optional<SignedFile> file = heartbeatFile();
      file.ifPresent(trust::verify);
      Optional<Heartbeat> heartbeat = file.map(Heartbeat::read);
      heartbeat.ifPresent(
          found -> require(found.feed().equals(layout.feed()), "it was signed for another feed"));
      return heartbeat;
    } catch (Malformed e) {
      throw RefusedLog.damaged(heartbeatTitle(), e.reason());
    }
  }

  private Optional<SignedFile> heartbeatFile() {
    return drop.read(layout.heartbeat(), Heartbeat.MAX_BYTES)
        .map(bytes -> new SignedFile(SignedFile.Mark.RFHB, bytes, heartbeatTitle()));
  }

  private String heartbeatTitle() {
    return "The heartbeat of " + title();
  }
}
