package dev.rowferry.store.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.crypto.tink.AccessesPartialKey;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.hybrid.HpkeParameters;
import com.google.crypto.tink.hybrid.HpkePrivateKey;
import com.google.crypto.tink.hybrid.HpkePublicKey;
import com.google.crypto.tink.hybrid.internal.HpkeDecrypt;
import com.google.crypto.tink.hybrid.internal.HpkeEncrypt;
import com.google.crypto.tink.subtle.Ed25519Sign;
import com.google.crypto.tink.subtle.Ed25519Verify;
import com.google.crypto.tink.subtle.Random;
import com.google.crypto.tink.subtle.X25519;
import com.google.crypto.tink.util.Bytes;
import com.google.crypto.tink.util.SecretBytes;
import java.security.GeneralSecurityException;
import java.util.Optional;

/**
 * Tink's public-key primitives on raw keys, in a class of their own so that they load only when
 * used. Keysets are passed over, because their registry starts protobuf.
 */
@AccessesPartialKey
final class Tink {
  static final int KEY_BYTES = 32;

  private static final byte[] WRAP_CONTEXT = "rowferry data key 1".getBytes(US_ASCII);

  private Tink() {}

  static byte[] random(int count) {
    return Random.randBytes(count);
  }

  static byte[] verifyingKey(byte[] secret) {
    return surely(() -> Ed25519Sign.KeyPair.newKeyPairFromSeed(secret).getPublicKey());
  }

  static byte[] encryptionKey(byte[] secret) {
    return surely(() -> X25519.publicFromPrivate(secret));
  }

  static byte[] sign(byte[] secret, byte[] content) {
    return surely(() -> new Ed25519Sign(secret).sign(content));
  }

  static boolean verifies(byte[] key, byte[] signature, byte[] content) {
    try {
      new Ed25519Verify(key).verify(signature, content);
      return true;
    } catch (GeneralSecurityException | IllegalStateException e) {
      // Tink throws the latter for a signature that is not a point on the curve.
      return false;
    }
  }

  static byte[] wrap(byte[] recipient, byte[] dataKey) {
    return surely(() -> HpkeEncrypt.create(hpke(recipient)).encrypt(dataKey, WRAP_CONTEXT));
  }

  static Optional<byte[]> unwrap(byte[] recipient, byte[] secret, byte[] wrapped) {
    try {
      SecretBytes bytes = SecretBytes.copyFrom(secret, InsecureSecretKeyAccess.get());
      return Optional.of(
          HpkeDecrypt.create(HpkePrivateKey.create(hpke(recipient), bytes))
              .decrypt(wrapped, WRAP_CONTEXT));
    } catch (GeneralSecurityException e) {
      return Optional.empty();
    }
  }

  private static HpkePublicKey hpke(byte[] key) throws GeneralSecurityException {
    HpkeParameters parameters =
        HpkeParameters.builder()
            .setKemId(HpkeParameters.KemId.DHKEM_X25519_HKDF_SHA256)
            .setKdfId(HpkeParameters.KdfId.HKDF_SHA256)
            .setAeadId(HpkeParameters.AeadId.AES_256_GCM)
            .setVariant(HpkeParameters.Variant.NO_PREFIX)
            .build();
    return HpkePublicKey.create(parameters, Bytes.copyFrom(key), null);
  }

  private interface Operation {
    byte[] run() throws GeneralSecurityException;
  }

  private static byte[] surely(Operation operation) {
    try {
      return operation.run();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
