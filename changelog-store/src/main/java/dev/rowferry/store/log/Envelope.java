package dev.rowferry.store.log;

import static dev.rowferry.store.log.Malformed.require;

import dev.rowferry.store.crypto.DataKey;
import dev.rowferry.store.crypto.KeyPair;
import dev.rowferry.store.crypto.PublicKey;
import dev.rowferry.store.crypto.Sha256;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * A manifest's file, as far as it can be read without a key. Until its signature has been checked,
 * or its hash matched with a trusted one, nothing in it is more than a hint.
 */
final class Envelope {
  static final String NO_PREVIOUS = "0".repeat(2 * Sha256.BYTES);

  /**
   * The fields that are not encrypted.
   *
   * @param newestBase the sequence of the last base up to and including this log, or 0
   */
  record Header(
      String feed,
      UUID feedId,
      long sequence,
      long epoch,
      String previousHash,
      Instant created,
      long newestBase,
      String run) {}

  private final byte[] bytes;
  private final SignedFile file;
  private final Header header;
  private final Position position;
  private final Map<String, byte[]> wrappedKeys = new HashMap<>();
  private final int bodyStart;

  Envelope(byte[] bytes, String title) {
    require(
        bytes.length <= Limits.MANIFEST_BYTES,
        "it exceeds the limit of " + Limits.MANIFEST_BYTES + " bytes");
    this.bytes = bytes;
    file = new SignedFile(SignedFile.Mark.RFLG, bytes, title);
    WireIn in = file.content();
    header =
        new Header(
            in.name(),
            in.uuid(),
            in.u63(),
            in.u63(),
            in.hex(Sha256.BYTES),
            in.instant(),
            in.u63(),
            in.hex(Layout.RUN_BYTES));
    require(header.newestBase() <= header.sequence(), "its base comes after it");
    for (int left = in.u32(Limits.RECIPIENTS, "recipients"); left > 0; left--) {
      wrappedKeys.put(in.hex(PublicKey.FINGERPRINT_BYTES), in.bytes(DataKey.WRAPPED_BYTES));
    }
    bodyStart = in.position();
    position = new Position(header.feedId(), header.sequence(), Sha256.hex(bytes), header.epoch());
  }

  static byte[] write(
      Header header, byte[] body, DataKey key, Set<PublicKey> recipients, KeyPair signer) {
    WireOut out = SignedFile.begin(SignedFile.Mark.RFLG, signer);
    out.text(header.feed()).uuid(header.feedId()).i64(header.sequence()).i64(header.epoch());
    out.hex(header.previousHash()).instant(header.created()).i64(header.newestBase());
    out.hex(header.run());
    out.list(recipients, each -> out.hex(each.fingerprint()).bytes(key.wrapFor(each)));
    out.bytes(key.encrypt(List.of(ByteBuffer.wrap(body)), out.toArray()));
    return SignedFile.sign(out, signer);
  }

  SignedFile file() {
    return file;
  }

  Header header() {
    return header;
  }

  Position position() {
    return position;
  }

  Map<String, byte[]> wrappedKeys() {
    return wrappedKeys;
  }

  ByteBuffer body(DataKey key) {
    byte[] body = Arrays.copyOfRange(bytes, bodyStart, bytes.length - KeyPair.SIGNATURE_BYTES);
    return key.decryptInPlace(body, Arrays.copyOf(bytes, bodyStart))
        .orElseThrow(() -> new Malformed("it does not decrypt"));
  }
}
