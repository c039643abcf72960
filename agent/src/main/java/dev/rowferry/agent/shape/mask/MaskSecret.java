package dev.rowferry.agent.shape.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.row.Bytes;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secret that keys every mask. Each use has its own key, derived from it. */
public final class MaskSecret {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int FINGERPRINT_BYTES = 8;

  private final byte[] secret;

  public MaskSecret(String secret) {
    if (secret.isEmpty()) {
      throw new InvalidInput(
          "The mask_secret is empty", "Set it to a long random text, or leave it out");
    }
    this.secret = secret.getBytes(UTF_8);
  }

  /** Tells secrets apart, and may be stored where the secret may not. */
  public String fingerprint() {
    return HexFormat.of().formatHex(derive("fingerprint"), 0, FINGERPRINT_BYTES);
  }

  SipHash key(String use) {
    byte[] key = derive(use);
    return new SipHash(Bytes.longAt(key, 0), Bytes.longAt(key, Long.BYTES));
  }

  private byte[] derive(String use) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret, ALGORITHM));
      return mac.doFinal(("rowferry mask 1 " + use).getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has " + ALGORITHM, e);
    }
  }
}
