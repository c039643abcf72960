package dev.rowferry.controller.member;

import com.google.protobuf.ByteString;
import dev.rowferry.controller.store.Store;
import dev.rowferry.proto.enrol.Certificates;
import dev.rowferry.proto.wire.Issued;
import dev.rowferry.proto.wire.Member;
import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import javax.net.ssl.KeyManager;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** The controller's own certificate authority. It lives in the store, so one backup holds all. */
public final class Authority {
  static final Duration MEMBER_LIFE = Duration.ofDays(90);
  private static final Duration OWN_LIFE = Duration.ofDays(30 * 365);
  private static final Duration CLOCK_SKEW = Duration.ofDays(1);
  private static final String NAME = "CN=Rowferry authority";
  private static final String SETTING = "authority";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final PrivateKey key;
  private final X509Certificate certificate;
  private final Clock clock;

  private Authority(PrivateKey key, X509Certificate certificate, Clock clock) {
    this.key = key;
    this.certificate = certificate;
    this.clock = clock;
  }

  /** The store's authority, made on first use. */
  public static Authority of(Store store, Clock clock) {
    String[] stored = store.setting(SETTING).orElseGet(() -> create(store, clock)).split(" ", 2);
    return new Authority(
        Certificates.privateKey(ByteString.fromHex(stored[0])),
        Certificates.certificate(ByteString.fromHex(stored[1])),
        clock);
  }

  private static String create(Store store, Clock clock) {
    KeyPair keys = Certificates.newKeyPair();
    X509Certificate own =
        sign(
            keys.getPrivate(),
            NAME,
            keys.getPublic(),
            clock.instant(),
            OWN_LIFE,
            draft ->
                draft
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)));
    String stored =
        HexFormat.of().formatHex(keys.getPrivate().getEncoded())
            + " "
            + HexFormat.of().formatHex(Certificates.encode(own).toByteArray());
    store.set(SETTING, stored);
    return stored;
  }

  public X509Certificate certificate() {
    return certificate;
  }

  public ByteString fingerprint() {
    return Certificates.sha256(Certificates.encode(certificate));
  }

  /** A new key, kept only in memory, with its certificate and the authority's, for a TLS server. */
  public KeyManager serverIdentity(String host) {
    KeyPair keys = Certificates.newKeyPair();
    GeneralName name =
        new GeneralName(
            IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
    X509Certificate issued =
        sign(
            key,
            "CN=Rowferry controller",
            keys.getPublic(),
            clock.instant(),
            OWN_LIFE,
            draft ->
                leaf(draft, KeyPurposeId.id_kp_serverAuth)
                    .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(name)));
    return Certificates.presenting(keys.getPrivate(), issued, certificate);
  }

  Issued issue(Member member, PublicKey publicKey) {
    X509Certificate issued =
        sign(
            key,
            "CN=" + member.getId(),
            publicKey,
            clock.instant(),
            MEMBER_LIFE,
            draft -> leaf(draft, KeyPurposeId.id_kp_clientAuth));
    return Issued.newBuilder()
        .setMember(member)
        .setCertificate(Certificates.encode(issued))
        .build();
  }

  static String memberId(X509Certificate issued) {
    return issued.getSubjectX500Principal().getName().substring("CN=".length());
  }

  private interface Extensions {
    void addTo(X509v3CertificateBuilder draft) throws IOException;
  }

  private static X509v3CertificateBuilder leaf(X509v3CertificateBuilder draft, KeyPurposeId purpose)
      throws IOException {
    return draft
        .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
        .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose));
  }

  private static X509Certificate sign(
      PrivateKey signer,
      String subject,
      PublicKey publicKey,
      Instant now,
      Duration life,
      Extensions extensions) {
    X509v3CertificateBuilder draft =
        new JcaX509v3CertificateBuilder(
            new X500Name(NAME),
            new BigInteger(127, RANDOM).setBit(126),
            Date.from(now.minus(CLOCK_SKEW)),
            Date.from(now.plus(life)),
            new X500Name(subject),
            publicKey);
    try {
      extensions.addTo(draft);
      return Certificates.certificate(
          ByteString.copyFrom(
              draft
                  .build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer))
                  .getEncoded()));
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }
}
