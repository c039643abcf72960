package dev.rowferry.agent.link;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.wire.AgentLinkGrpc;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Hello;
import dev.rowferry.proto.wire.Up;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one stream to the controller, dialled again with back-off whenever it ends. Everything but
 * {@link #send} happens on the agent's loop.
 */
final class Uplink implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Uplink.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);
  private static final Duration GREETING_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration RENEWAL_CHECK = Duration.ofHours(1);

  interface Listener {
    Hello.Builder hello();

    /** Before the first message of each stream. */
    void connected();

    void receive(Down message);

    /** After each stream, also one that never opened. */
    void disconnected();

    void revoked(Refusal refusal);
  }

  private final Home home;
  private final Clock clock;
  private final ScheduledExecutorService loop;
  private final Listener listener;
  private Credential credential;
  private volatile @Nullable Attempt current;
  private Duration pause = FIRST_PAUSE;
  private Instant nextRenewalCheck = Instant.MIN;
  private String lastComplaint = "";
  private volatile boolean closed;

  Uplink(
      Home home,
      Credential credential,
      Clock clock,
      ScheduledExecutorService loop,
      Listener listener) {
    this.home = home;
    this.credential = credential;
    this.clock = clock;
    this.loop = loop;
    this.listener = listener;
  }

  void dial() {
    if (!closed) {
      Attempt attempt = new Attempt(Dial.as(credential, home.environment()));
      current = attempt;
      attempt.open();
    }
  }

  /** Dropped unless the controller is there to hear it. */
  void send(Up message) {
    Attempt attempt = current;
    if (attempt != null && attempt.greeted) {
      attempt.send(message);
    }
  }

  void renewIfDue() {
    Attempt attempt = current;
    if (attempt == null || !attempt.greeted || clock.instant().isBefore(nextRenewalCheck)) {
      return;
    }
    nextRenewalCheck = clock.instant().plus(RENEWAL_CHECK);
    // On a channel of its own: the stream's may be older than the certificate now held.
    try (Dial dial = Dial.as(credential, home.environment())) {
      credential = credential.renewIfDue(dial, home, clock);
    } catch (Failure e) {
      LOG.warn(
          "Cannot renew the certificate, which expires at {}: {}",
          credential.expiry(),
          e.getMessage());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The loop reports what its tasks throw.
  private void later(Duration delay, Runnable task) {
    loop.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    closed = true;
    Attempt attempt = current;
    if (attempt != null) {
      attempt.finish();
    }
  }

  private final class Attempt implements StreamObserver<Down> {
    private final Dial dial;
    private @Nullable StreamObserver<Up> stream;
    private volatile boolean greeted;

    Attempt(Dial dial) {
      this.dial = dial;
    }

    void open() {
      Up hello =
          Up.newBuilder().setHello(listener.hello().setName(credential.member().getName())).build();
      synchronized (this) {
        stream = AgentLinkGrpc.newStub(dial.channel()).withExecutor(loop).connect(this);
      }
      send(hello);
      later(
          GREETING_TIMEOUT,
          () -> {
            if (!greeted) {
              ended(
                  dial.explain(
                      Status.DEADLINE_EXCEEDED.withDescription("no answer").asException()));
            }
          });
    }

    synchronized void send(Up message) {
      if (stream != null) {
        stream.onNext(message);
      }
    }

    /** Lets what has been sent leave first. */
    void finish() {
      synchronized (this) {
        if (stream != null) {
          stream.onCompleted();
          stream = null;
        }
      }
      try {
        dial.channel().shutdown().awaitTermination(greeted ? 2 : 0, TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      dial.close();
    }

    @Override
    public void onNext(Down message) {
      if (closed || !equals(current)) {
        return;
      }
      if (!greeted) {
        greeted = true;
        pause = FIRST_PAUSE;
        lastComplaint = "";
        LOG.info(
            "Connected to the controller at {} as {}",
            credential.address(),
            credential.member().getName());
        listener.connected();
      }
      listener.receive(message);
    }

    @Override
    public void onError(Throwable error) {
      ended(dial.explain(error));
    }

    @Override
    public void onCompleted() {
      ended(new PassingFault("The controller closed the link", "Look at its log"));
    }

    private void ended(Failure reason) {
      if (closed || !equals(current)) {
        return;
      }
      current = null;
      dial.close();
      if (reason instanceof Refusal refusal && refusal.reason() == Refusal.Reason.NOT_A_MEMBER) {
        listener.revoked(refusal);
        return;
      }
      if (!reason.problem().equals(lastComplaint)) {
        lastComplaint = reason.problem();
        LOG.warn("{} Jobs keep running, and the agent keeps trying.", reason.getMessage());
      }
      // With jitter, so that a fleet does not return all at once.
      later(
          Duration.ofMillis(
              ThreadLocalRandom.current().nextLong(pause.toMillis() / 2, pause.toMillis())),
          Uplink.this::dial);
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      listener.disconnected();
    }
  }
}
