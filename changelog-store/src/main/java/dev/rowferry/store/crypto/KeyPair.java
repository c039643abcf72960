package dev.rowferry.store.crypto;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A public key, with the secrets that sign as it and read what is encrypted for it. */
public final class KeyPair {
  public static final int SIGNATURE_BYTES = 64;

  private static final AtomicBoolean WARMED = new AtomicBoolean();

  private final PublicKey publicKey;
  private final byte[] secrets;

  private KeyPair(PublicKey publicKey, byte[] secrets) {
    this.publicKey = publicKey;
    this.secrets = secrets;
  }

  static KeyPair generate() {
    byte[] secrets = Tink.random(2 * Tink.KEY_BYTES);
    ByteBuffer halves = ByteBuffer.allocate(PublicKey.BYTES);
    halves.put(Tink.verifyingKey(half(secrets, 0))).put(Tink.encryptionKey(half(secrets, 1)));
    return new KeyPair(new PublicKey(halves.array()), secrets);
  }

  /** Has another thread work out Ed25519's tables, which takes a tenth of a second. */
  public static void warmUp() {
    if (!WARMED.getAndSet(true)) {
      Thread thread = new Thread(() -> Tink.verifyingKey(new byte[Tink.KEY_BYTES]), "key-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  static KeyPair parse(String publicKey, String secrets) {
    byte[] bytes = Base64.getDecoder().decode(secrets);
    if (bytes.length != 2 * Tink.KEY_BYTES) {
      throw new IllegalArgumentException("a secret key is cut short");
    }
    return new KeyPair(PublicKey.parse(publicKey), bytes);
  }

  public PublicKey publicKey() {
    return publicKey;
  }

  public byte[] sign(byte[] content) {
    return Tink.sign(half(secrets, 0), content);
  }

  /** Empty unless {@link DataKey#wrapFor} made these bytes for this key. */
  public Optional<DataKey> unwrap(byte[] wrapped) {
    return Tink.unwrap(publicKey.encryptionKey(), half(secrets, 1), wrapped).map(DataKey::new);
  }

  String secretText() {
    return Base64.getEncoder().encodeToString(secrets);
  }

  private static byte[] half(byte[] both, int index) {
    return Arrays.copyOfRange(both, index * Tink.KEY_BYTES, (index + 1) * Tink.KEY_BYTES);
  }
}
