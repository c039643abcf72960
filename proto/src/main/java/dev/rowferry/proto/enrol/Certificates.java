package dev.rowferry.proto.enrol;

import com.google.protobuf.ByteString;
import io.grpc.util.AdvancedTlsX509KeyManager;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The JDK's keys and certificates, to and from bytes. Bad bytes are an illegal argument. */
public final class Certificates {
  private Certificates() {}

  public static KeyPair newKeyPair() {
    return call(
        () -> {
          KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
          generator.initialize(new ECGenParameterSpec("secp256r1"));
          return generator.generateKeyPair();
        });
  }

  public static PublicKey publicKey(ByteString encoded) {
    return call(
        () ->
            KeyFactory.getInstance("EC")
                .generatePublic(new X509EncodedKeySpec(encoded.toByteArray())));
  }

  public static PrivateKey privateKey(ByteString encoded) {
    return call(
        () ->
            KeyFactory.getInstance("EC")
                .generatePrivate(new PKCS8EncodedKeySpec(encoded.toByteArray())));
  }

  public static X509Certificate certificate(ByteString encoded) {
    return call(
        () ->
            (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(encoded.newInput()));
  }

  public static ByteString encode(X509Certificate certificate) {
    return call(() -> ByteString.copyFrom(certificate.getEncoded()));
  }

  public static ByteString sha256(ByteString bytes) {
    return call(
        () ->
            ByteString.copyFrom(MessageDigest.getInstance("SHA-256").digest(bytes.toByteArray())));
  }

  public static String sha256Hex(ByteString bytes) {
    return HexFormat.of().formatHex(sha256(bytes).toByteArray());
  }

  public static KeyManager presenting(PrivateKey key, X509Certificate... chain) {
    AdvancedTlsX509KeyManager manager = new AdvancedTlsX509KeyManager();
    manager.updateIdentityCredentials(chain, key);
    return manager;
  }

  public static X509TrustManager trusting(X509Certificate authority) {
    return call(
        () -> {
          KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
          store.load(null, null);
          store.setCertificateEntry("authority", authority);
          TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
          factory.init(store);
          return (X509TrustManager) factory.getTrustManagers()[0];
        });
  }

  private interface Call<T> {
    T get() throws GeneralSecurityException, IOException;
  }

  private static <T> T call(Call<T> call) {
    try {
      return call.get();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
