package dev.rowferry.store.crypto;

import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One log's secret, which encrypts as Tink's {@code AES256_GCM_HKDF_4KB}. */
public final class DataKey {
  /** HPKE's encapsulated key, the data key, and a tag. */
  public static final int WRAPPED_BYTES = 80;

  // Small segments get the cipher compiled early: in a fresh JVM they beat 1 MB ones fourfold.
  private static final int SEGMENT_BYTES = 4096;

  private final byte[] secret;
  private final AesGcmHkdfStreaming cipher;

  DataKey(byte[] secret) {
    this.secret = secret;
    try {
      cipher = new AesGcmHkdfStreaming(secret, "HmacSha256", Tink.KEY_BYTES, SEGMENT_BYTES, 0);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static DataKey generate() {
    return new DataKey(Tink.random(Tink.KEY_BYTES));
  }

  public byte[] wrapFor(PublicKey recipient) {
    return Tink.wrap(recipient.encryptionKey(), secret);
  }

  /** Encrypts what remains in the pieces, end to end. Decrypting takes the same context. */
  public byte[] encrypt(List<ByteBuffer> pieces, byte[] context) {
    long plainBytes = pieces.stream().mapToLong(ByteBuffer::remaining).sum();
    Ciphertext result = new Ciphertext(Math.toIntExact(cipher.expectedCiphertextSize(plainBytes)));
    try (OutputStream out = cipher.newEncryptingStream(result, context)) {
      for (ByteBuffer piece : pieces) {
        out.write(piece.array(), piece.arrayOffset() + piece.position(), piece.remaining());
      }
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
    return result.bytes();
  }

  /**
   * Decrypts over the ciphertext, which is always read further than the plaintext has got.
   *
   * @return empty if this key and context did not make it
   */
  public Optional<ByteBuffer> decryptInPlace(byte[] content, byte[] context) {
    try (InputStream in = cipher.newDecryptingStream(new ByteArrayInputStream(content), context)) {
      return Optional.of(ByteBuffer.wrap(content, 0, in.readNBytes(content, 0, content.length)));
    } catch (GeneralSecurityException | IOException e) {
      return Optional.empty();
    }
  }

  private static final class Ciphertext extends ByteArrayOutputStream {
    Ciphertext(int size) {
      super(size);
    }

    byte[] bytes() {
      return count == buf.length ? buf : Arrays.copyOf(buf, count);
    }
  }
}
