package dev.rowferry.agent.link;

import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Invitation;
import dev.rowferry.proto.enrol.ProcessLock;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.Assignments;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Hello;
import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.proto.wire.JobState;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.Up;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running agent. It keeps its jobs' schedules by itself, and treats the controller as a source of
 * definitions and commands that may be absent for any length of time. One thread, its loop, handles
 * everything that comes from the controller or from changed files.
 */
public final class Agent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
  private static final Duration TICK = Duration.ofMillis(400);

  /** For what the stamp does not cover: keys, and .properties files. */
  private static final Duration FULL_REVIEW = Duration.ofSeconds(10);

  /** How long stored jobs wait at a start for the controller to say whether they have moved. */
  private static final Duration FIRST_WORD = Duration.ofSeconds(5);

  private final Home home;
  private final String version;
  private final Clock clock;
  private final ProcessLock lock;
  private final ScheduledThreadPoolExecutor loop =
      new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
  private final Uplink uplink;
  private final Outbox outbox;
  private final Executions executions;
  private final Roster roster;
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private final Map<String, JobState> sentStates = new HashMap<>();
  private Inventory inventory;
  private String stamp = "";
  private Instant nextReview;
  private boolean scheduling;
  private volatile boolean connected;

  private Agent(
      Home home,
      Credential credential,
      Work work,
      String version,
      int parallel,
      Clock clock,
      ProcessLock lock) {
    this.home = home;
    this.version = version;
    this.clock = clock;
    this.lock = lock;
    this.inventory = Inventories.of(home, version);
    this.nextReview = clock.instant().plus(FIRST_WORD);
    this.uplink = new Uplink(home, credential, clock, loop, new Events());
    this.outbox = new Outbox(home.folder("fleet/outbox"), uplink::send);
    this.executions = new Executions(home, work, parallel, clock, uplink::send, outbox);
    this.roster = executions.roster();
  }

  /**
   * Starts the agent of this home, without waiting for the controller.
   *
   * @param invitation needed the first time
   * @param parallel how many jobs may run at once
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Each task reports its own failure.
  public static Agent start(
      Home home,
      @Nullable Invitation invitation,
      Work work,
      String version,
      int parallel,
      Clock clock) {
    ProcessLock lock = ProcessLock.take(home.folder("fleet"), "agent");
    try {
      if (invitation != null) {
        Credential.joinOnce(home, Credential.Kind.AGENT, invitation);
      }
      Agent agent =
          new Agent(
              home,
              Credential.load(home, Credential.Kind.AGENT, clock),
              work,
              version,
              parallel,
              clock,
              lock);
      agent.loop.execute(
          () -> {
            try {
              agent.uplink.dial();
            } catch (Failure e) {
              agent.stopped.completeExceptionally(e);
            }
          });
      agent.loop.scheduleWithFixedDelay(
          () -> guarded(agent::tick), TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
      return agent;
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private static void guarded(Runnable step) {
    try {
      step.run();
    } catch (Failure e) {
      LOG.warn(e.getMessage());
    } catch (RuntimeException e) {
      LOG.error("The agent met a fault of its own: {}", e.toString(), e);
    }
  }

  private void tick() {
    if (!clock.instant().isBefore(nextReview) || (scheduling && !roster.stamp().equals(stamp))) {
      review();
    }
    sendStates();
    uplink.renewIfDue();
  }

  private void review() {
    scheduling = true;
    stamp = roster.stamp();
    nextReview = clock.instant().plus(FULL_REVIEW);
    roster.review(job -> true);
    Inventory now = Inventories.of(home, version);
    if (!now.equals(inventory)) {
      inventory = now;
      uplink.send(Up.newBuilder().setInventory(now).build());
    }
  }

  private void sendStates() {
    List<JobState> states = connected ? roster.states() : List.of();
    states.stream()
        .filter(state -> !Objects.equals(state, sentStates.get(state.getName())))
        .forEach(state -> uplink.send(Up.newBuilder().setJobState(state).build()));
    sentStates.clear();
    states.forEach(state -> sentStates.put(state.getName(), state));
  }

  /** The names of the jobs that are assigned here. */
  public Set<String> jobs() {
    return roster.epochs().keySet();
  }

  /** Told once of each finished run, on that run's thread. */
  public void onFinished(Consumer<Run> listener) {
    executions.onFinished(listener);
  }

  public boolean isConnected() {
    return connected;
  }

  /** Waits until it is closed, or throws why it had to stop. */
  public void await() throws InterruptedException {
    try {
      stopped.get();
    } catch (ExecutionException e) {
      throw (Failure) requireNonNull(e.getCause());
    }
  }

  /** Gives runs a few seconds to finish, and reports them if it can. */
  @Override
  public void close() {
    if (closing.compareAndSet(false, true)) {
      executions.close();
      uplink.close();
      loop.shutdownNow();
      lock.close();
      stopped.complete(true);
    }
  }

  private final class Events implements Uplink.Listener {
    @Override
    public Hello.Builder hello() {
      return Hello.newBuilder().setInventory(inventory).putAllEpochs(roster.epochs());
    }

    @Override
    public void connected() {
      connected = true;
      sentStates.clear();
      // It may have changed since the greeting was sent.
      uplink.send(Up.newBuilder().setInventory(inventory).build());
      outbox.connected();
      executions.announceRuns();
    }

    @Override
    public void receive(Down message) {
      guarded(
          () -> {
            switch (message.getKindCase()) {
              case ASSIGNMENTS -> {
                scheduling = true;
                roster.replace(message.getAssignments());
                sendStates();
              }
              case DISPATCH -> executions.dispatch(message.getDispatch());
              case CANCEL -> executions.cancel(message.getCancel());
              case ACKNOWLEDGEMENT -> outbox.acknowledged(message.getAcknowledgement());
              default ->
                  LOG.warn(
                      "The controller sent a message that this version does not know. Upgrade the agent.");
            }
          });
    }

    @Override
    public void disconnected() {
      connected = false;
      outbox.disconnected();
      if (!scheduling) {
        guarded(Agent.this::review);
      }
    }

    @Override
    public void revoked(Refusal refusal) {
      connected = false;
      guarded(() -> roster.replace(Assignments.getDefaultInstance()));
      stopped.completeExceptionally(refusal);
    }
  }
}
