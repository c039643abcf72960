package dev.rowferry.store.log;

import dev.rowferry.store.crypto.KeyPair;
import dev.rowferry.store.crypto.Sha256;
import java.time.Instant;

/** When the reader last ran, and the feed's head then. */
public record Heartbeat(String feed, Instant time, Position head) {
  static final int MAX_BYTES = 4096;

  static Heartbeat read(SignedFile file) {
    WireIn in = file.content();
    return new Heartbeat(
        in.name(), in.instant(), new Position(in.uuid(), in.u63(), in.hex(Sha256.BYTES), in.u63()));
  }

  byte[] write(KeyPair signer) {
    WireOut out = SignedFile.begin(SignedFile.Mark.RFHB, signer).text(feed).instant(time);
    out.uuid(head.feedId()).i64(head.sequence()).hex(head.manifestHash()).i64(head.epoch());
    return SignedFile.sign(out, signer);
  }
}
