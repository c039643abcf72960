package dev.rowferry.proto.enrol;

import com.google.protobuf.ByteString;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.Issued;
import dev.rowferry.proto.wire.JoinRequest;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.RenewRequest;
import dev.rowferry.proto.wire.Role;
import dev.rowferry.proto.wire.StoredCredential;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManager;

/** A member's key and certificate, and the controller that they are for. */
public final class Credential {
  private static final int FORMAT = 1;

  /** One home may hold both. */
  public enum Kind {
    AGENT(
        "This home has not joined a controller",
        "Run `rowferry agent start --join INVITATION` with a line from `rowferry agent invite`"),
    USER(
        "This home is not logged in to a controller",
        "Run `rowferry login INVITATION` with a line from `rowferry user invite`");

    private final String problem;
    private final String remedy;

    Kind(String problem, String remedy) {
      this.problem = problem;
      this.remedy = remedy;
    }

    private Path file(Home home) {
      return home.folder("fleet").resolve(Names.of(this) + ".credential");
    }
  }

  private final StoredCredential stored;
  private final X509Certificate certificate;
  private final PrivateKey key;

  private Credential(StoredCredential stored) {
    this.stored = stored;
    this.certificate = Certificates.certificate(stored.getIssued().getCertificate());
    this.key = Certificates.privateKey(stored.getPrivateKey());
  }

  public static Credential of(
      Address address, ByteString fingerprint, Issued issued, PrivateKey key) {
    return new Credential(
        StoredCredential.newBuilder()
            .setFormat(FORMAT)
            .setAddress(address.toString())
            .setAuthorityFingerprint(fingerprint)
            .setIssued(issued)
            .setPrivateKey(ByteString.copyFrom(key.getEncoded()))
            .build());
  }

  /** Spends the invitation. The private key is made here and never leaves. */
  public static Credential join(Invitation invitation, Kind kind, Map<String, String> environment) {
    KeyPair keys = Certificates.newKeyPair();
    JoinRequest request =
        JoinRequest.newBuilder()
            .setToken(invitation.token())
            .setPublicKey(ByteString.copyFrom(keys.getPublic().getEncoded()))
            .setAsAgent(kind == Kind.AGENT)
            .build();
    try (Dial dial = Dial.anonymous(invitation, environment)) {
      Issued issued = dial.call(d -> d.enrolment().join(request));
      return new Credential(
          of(invitation.address(), invitation.fingerprint(), issued, keys.getPrivate())
              .stored
              .toBuilder()
              .setTokenHash(Certificates.sha256(invitation.token()))
              .build());
    }
  }

  /** Joins and saves, unless this home has joined with this very invitation, as at a restart. */
  public static Credential joinOnce(Home home, Kind kind, Invitation invitation) {
    return find(home, kind)
        .filter(held -> held.stored.getTokenHash().equals(Certificates.sha256(invitation.token())))
        .orElseGet(() -> join(invitation, kind, home.environment()).save(home));
  }

  public static boolean isHeld(Home home, Kind kind) {
    return Files.exists(kind.file(home));
  }

  public static Optional<Credential> find(Home home, Kind kind) {
    Path file = kind.file(home);
    return MessageFiles.read(file, StoredCredential.parser(), StoredCredential::getFormat, FORMAT)
        .map(
            stored -> {
              try {
                return new Credential(stored);
              } catch (IllegalArgumentException e) {
                throw new Failure(
                    file + " is damaged", "Delete it, and join again with a new invitation");
              }
            });
  }

  public static Credential load(Home home, Kind kind, Clock clock) {
    Credential credential =
        find(home, kind).orElseThrow(() -> new InvalidInput(kind.problem, kind.remedy));
    if (clock.instant().isAfter(credential.expiry())) {
      throw new Failure(
          "The certificate of "
              + credential.member().getName()
              + " expired at "
              + credential.expiry(),
          kind.remedy);
    }
    return credential;
  }

  public Credential save(Home home) {
    MessageFiles.write(
        (member().getRole() == Role.AGENT ? Kind.AGENT : Kind.USER).file(home), stored);
    return this;
  }

  /**
   * A saved credential with a new key once a third of this one's life is past; until then, this.
   */
  public Credential renewIfDue(Dial dial, Home home, Clock clock) {
    Instant start = certificate.getNotBefore().toInstant();
    if (clock.instant().isBefore(start.plus(Duration.between(start, expiry()).dividedBy(3)))) {
      return this;
    }
    KeyPair keys = Certificates.newKeyPair();
    Issued issued =
        dial.call(
            d ->
                d.enrolment()
                    .renew(
                        RenewRequest.newBuilder()
                            .setPublicKey(ByteString.copyFrom(keys.getPublic().getEncoded()))
                            .build()));
    return new Credential(
            stored.toBuilder()
                .setIssued(issued)
                .setPrivateKey(ByteString.copyFrom(keys.getPrivate().getEncoded()))
                .build())
        .save(home);
  }

  /** The same member, for a controller that has moved. */
  public Credential at(Address address) {
    return new Credential(stored.toBuilder().setAddress(address.toString()).build());
  }

  public Address address() {
    return Address.parse(stored.getAddress());
  }

  public ByteString fingerprint() {
    return stored.getAuthorityFingerprint();
  }

  public Member member() {
    return stored.getIssued().getMember();
  }

  public Instant expiry() {
    return certificate.getNotAfter().toInstant();
  }

  public KeyManager keyManager() {
    return Certificates.presenting(key, certificate);
  }
}
