package dev.rowferry.store.crypto;

import dev.rowferry.proto.failure.InvalidInput;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/** What {@code rowferry key} prints: an Ed25519 key, an X25519 key and a checksum. */
public final class PublicKey {
  public static final int BYTES = 64;
  public static final int FINGERPRINT_BYTES = 16;

  private static final String PREFIX = "rfk1_";
  private static final int CHECKSUM_BYTES = 5;

  private final byte[] bytes;

  public PublicKey(byte[] bytes) {
    this.bytes = Arrays.copyOf(bytes, BYTES);
  }

  public static PublicKey parse(String text) {
    String bare = text.strip();
    if (bare.matches(PREFIX + "[\\w-]{92}")) {
      PublicKey key = new PublicKey(Base64.getUrlDecoder().decode(bare.substring(PREFIX.length())));
      if (key.toString().equals(bare)) {
        return key;
      }
    }
    // The text is not quoted, since it may be a secret pasted by mistake.
    throw new InvalidInput(
        "An entry in recipients or publishers is "
            + (bare.startsWith(PREFIX)
                ? "a public key that was cut short or mistyped"
                : "not a version 1 public key, which starts with " + PREFIX),
        "Paste the whole line that `rowferry key` prints on the partner's machine");
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  public String fingerprint() {
    return HexFormat.of().formatHex(Sha256.of(bytes), 0, FINGERPRINT_BYTES);
  }

  public boolean verifies(byte[] signature, byte[] content) {
    return Tink.verifies(Arrays.copyOf(bytes, Tink.KEY_BYTES), signature, content);
  }

  byte[] encryptionKey() {
    return Arrays.copyOfRange(bytes, Tink.KEY_BYTES, BYTES);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PublicKey key && Arrays.equals(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    byte[] checked = Arrays.copyOf(bytes, BYTES + CHECKSUM_BYTES);
    System.arraycopy(Sha256.of(bytes), 0, checked, BYTES, CHECKSUM_BYTES);
    return PREFIX + Base64.getUrlEncoder().encodeToString(checked);
  }
}
