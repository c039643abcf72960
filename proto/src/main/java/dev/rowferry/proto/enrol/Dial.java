package dev.rowferry.proto.enrol;

import com.google.protobuf.ByteString;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.wire.AdminGrpc;
import dev.rowferry.proto.wire.EnrolmentGrpc;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;

/** An outbound TLS channel to one controller. */
public final class Dial implements AutoCloseable {
  /** How long a quiet link goes before a ping, and how long the ping may take. */
  public static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

  public static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);
  public static final int MAX_MESSAGE_BYTES = 32 << 20;

  private final Address address;
  private final ManagedChannel channel;
  private volatile boolean metImpostor;

  private Dial(
      Address address,
      ByteString fingerprint,
      @Nullable KeyManager identity,
      Map<String, String> environment) {
    this.address = address;
    TlsChannelCredentials.Builder tls =
        TlsChannelCredentials.newBuilder()
            .trustManager(new PinnedAuthority(fingerprint, () -> metImpostor = true));
    if (identity != null) {
      tls.keyManager(identity);
    }
    this.channel =
        Grpc.newChannelBuilderForAddress(address.host(), address.port(), tls.build())
            .proxyDetector(Proxies.detector(address, environment))
            .disableServiceConfigLookUp()
            .keepAliveTime(KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
            .keepAliveTimeout(KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            .maxInboundMetadataSize(32 << 10)
            .build();
  }

  /** Without a certificate, which is enough to join. */
  public static Dial anonymous(Invitation invitation, Map<String, String> environment) {
    return new Dial(invitation.address(), invitation.fingerprint(), null, environment);
  }

  public static Dial as(Credential credential, Map<String, String> environment) {
    return new Dial(
        credential.address(), credential.fingerprint(), credential.keyManager(), environment);
  }

  public ManagedChannel channel() {
    return channel;
  }

  /** For one short call. */
  public AdminGrpc.AdminBlockingStub admin() {
    return AdminGrpc.newBlockingStub(channel).withDeadlineAfter(CALL_TIMEOUT);
  }

  EnrolmentGrpc.EnrolmentBlockingStub enrolment() {
    return EnrolmentGrpc.newBlockingStub(channel).withDeadlineAfter(CALL_TIMEOUT);
  }

  /** Makes calls on this channel, and turns their errors into failures. */
  public <T> T call(Function<Dial, T> calls) {
    try {
      return calls.apply(this);
    } catch (StatusRuntimeException e) {
      throw explain(e);
    }
  }

  public Failure explain(Throwable error) {
    Optional<Failure> sent = Problems.fromStatus(error);
    if (sent.isPresent()) {
      return sent.get();
    }
    if (metImpostor) {
      return new Failure(
          "The server at "
              + address
              + " is not the controller that issued the invitation: its certificate is not valid under the pinned authority",
          "Check the address, this machine's clock, and any proxy that opens TLS. If the controller was set up afresh, join it with a new invitation");
    }
    Status status = Status.fromThrowable(error);
    String cause =
        status.getCause() != null && status.getCause().getMessage() != null
            ? status.getCause().getMessage()
            : status.getDescription();
    return switch (status.getCode()) {
      case RESOURCE_EXHAUSTED ->
          new InvalidInput(
              "The request or its answer is too large", "Send fewer files at a time", cause, error);
      case UNIMPLEMENTED ->
          new Failure(
              "The controller at " + address + " does not know this request",
              "Upgrade it",
              cause,
              error);
      default ->
          new PassingFault(
              "Cannot reach the controller at " + address,
              "Check that it runs, and that this machine can connect to it",
              cause,
              error);
    };
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
