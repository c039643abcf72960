package dev.rowferry.controller;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rowferry.controller.console.Console;
import dev.rowferry.controller.grpc.AdminEndpoint;
import dev.rowferry.controller.grpc.Callers;
import dev.rowferry.controller.grpc.EnrolmentEndpoint;
import dev.rowferry.controller.grpc.LinkEndpoint;
import dev.rowferry.controller.store.Store;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.enrol.Certificates;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.enrol.ProcessLock;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.wire.ConsoleLink;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Role;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptors;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running controller: its store, its services, and the one port that serves them. */
public final class Controller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Controller.class);
  private static final String FOLDER = "controller";
  private static final int THREADS = 8;
  private static final int MAX_REQUEST_BYTES = 8 << 20;
  private static final int MAX_CALLS_PER_CONNECTION = 32;
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration LEASE_CHECK = Duration.ofSeconds(2);

  /**
   * How a controller is started.
   *
   * @param advertise the address in invitations, if not the one that it listens on
   * @param storeUrl a PostgreSQL database, in place of SQLite in the home folder
   * @param console where the web console listens from the start. Without it, the first request for
   *     a link opens a free loopback port.
   */
  public record Settings(
      Address listen,
      @Nullable Address advertise,
      @Nullable String storeUrl,
      @Nullable Address console) {
    /** On a free loopback port. */
    public static final Settings LOOPBACK = new Settings(new Address("127.0.0.1", 0), null, null);

    public Settings(Address listen, @Nullable Address advertise, @Nullable String storeUrl) {
      this(listen, advertise, storeUrl, null);
    }

    @Override
    public String toString() {
      return listen.toString();
    }
  }

  private final Settings settings;
  private final ProcessLock lock;
  private final Store store;
  private final Services services;
  private final Server server;
  private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);
  private final ExecutorService workers = Executors.newFixedThreadPool(THREADS);
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private final Clock clock;
  private volatile int port;
  private @Nullable Console console;

  private Controller(Settings settings, ProcessLock lock, Store store, Clock clock) {
    this.settings = settings;
    this.lock = lock;
    this.store = store;
    this.clock = clock;
    this.services = Services.over(store, this::advertised, clock);
    ServerCredentials tls =
        TlsServerCredentials.newBuilder()
            .keyManager(services.authority().serverIdentity(advertised().host()))
            .trustManager(Certificates.trusting(services.authority().certificate()))
            // Joining and health checks come without a certificate; Callers refuses all else.
            .clientAuth(TlsServerCredentials.ClientAuth.OPTIONAL)
            .build();
    Callers callers = new Callers(services);
    long keepAlive = Dial.KEEP_ALIVE.toSeconds();
    this.server =
        NettyServerBuilder.forAddress(socket(), tls)
            .executor(workers)
            .keepAliveTime(keepAlive, TimeUnit.SECONDS)
            .keepAliveTimeout(keepAlive, TimeUnit.SECONDS)
            .permitKeepAliveTime(keepAlive / 2, TimeUnit.SECONDS)
            .maxConnectionIdle(1, TimeUnit.MINUTES)
            .maxConcurrentCallsPerConnection(MAX_CALLS_PER_CONNECTION)
            .maxInboundMessageSize(MAX_REQUEST_BYTES)
            .addService(new HealthStatusManager().getHealthService())
            .addService(
                ServerInterceptors.intercept(new EnrolmentEndpoint(services, callers), callers))
            .addService(ServerInterceptors.intercept(new LinkEndpoint(services, callers), callers))
            .addService(
                ServerInterceptors.intercept(
                    new AdminEndpoint(services, callers, this::consoleLink), callers))
            .build();
  }

  /** Returns once it is listening, with its home logged in as {@code admin}. */
  public static Controller start(Home home, Settings settings, Clock clock) {
    Deque<Runnable> undo = new ArrayDeque<>();
    try {
      ProcessLock lock = ProcessLock.take(home.folder(FOLDER), "controller");
      undo.push(lock::close);
      Store store =
          settings.storeUrl() == null
              ? Store.sqlite(home.folder(FOLDER))
              : Store.postgresql(settings.storeUrl());
      undo.push(store::close);
      Controller controller = new Controller(settings, lock, store, clock);
      undo.push(controller::close);
      controller.serve(home);
      return controller;
    } catch (RuntimeException e) {
      undo.forEach(Runnable::run);
      throw e;
    }
  }

  public static void backUp(Home home, Path copy) {
    Store.backUp(home.folder(FOLDER), copy);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both tasks handle their own failures.
  private void serve(Home home) {
    if (settings.console() != null) {
      console();
    }
    // Before the port opens where possible, so that whoever waits for the port finds the login.
    port = settings.listen().port();
    if (port != 0) {
      logIn(home);
    }
    try {
      server.start();
    } catch (IOException e) {
      throw new Failure(
          "Cannot listen on " + settings.listen(),
          "Choose a free port on one of this machine's addresses with --listen",
          String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()),
          e);
    }
    if (port == 0) {
      port = server.getPort();
      logIn(home);
    }
    timer.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    timer.scheduleWithFixedDelay(
        this::checkLease, 0, LEASE_CHECK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** At every start, so that the login follows the port. Another user's login is left alone. */
  private void logIn(Home home) {
    Optional<Credential> held = Credential.find(home, Credential.Kind.USER);
    services
        .members()
        .firstAdmin(address())
        .filter(
            admin ->
                held.isEmpty() || held.get().member().getName().equals(admin.member().getName()))
        .ifPresent(admin -> admin.save(home));
  }

  private ConsoleLink consoleLink(Member caller) {
    services.access().require(caller, Role.VIEWER);
    return console().link(caller);
  }

  private synchronized Console console() {
    if (console == null) {
      console =
          new Console(
              services,
              requireNonNullElse(settings.console(), Settings.LOOPBACK.listen()),
              advertised().host(),
              clock);
      LOG.debug("The console is at {}", console.url());
    }
    return console;
  }

  private synchronized void closeConsole() {
    if (console != null) {
      console.close();
    }
  }

  private void tick() {
    try {
      services.fleet().settle();
    } catch (RuntimeException e) {
      LOG.warn("Cannot assign jobs: {}", e.getMessage());
    }
  }

  private void checkLease() {
    if (!store.isHeld()) {
      stopped.completeExceptionally(
          new PassingFault(
              "The controller lost its connection to the store, and with it the right to serve",
              "Start it again: its agents keep running meanwhile"));
      server.shutdownNow();
    }
  }

  private InetSocketAddress socket() {
    InetSocketAddress socket =
        new InetSocketAddress(settings.listen().host(), settings.listen().port());
    if (socket.isUnresolved()) {
      throw new InvalidInput(
          "The host " + settings.listen().host() + " is unknown",
          "Give --listen an address of this machine, or 0.0.0.0 for all of them");
    }
    return socket;
  }

  /** Where this machine reaches it. */
  public Address address() {
    return new Address(
        socket().getAddress().isAnyLocalAddress() ? "127.0.0.1" : settings.listen().host(), port);
  }

  /** The address in invitations. */
  public Address advertised() {
    if (settings.advertise() != null) {
      return settings.advertise();
    }
    try {
      return socket().getAddress().isAnyLocalAddress()
          ? new Address(InetAddress.getLocalHost().getHostName(), port)
          : address();
    } catch (UnknownHostException e) {
      throw new InvalidInput(
          "This machine's name does not resolve, so invitations cannot carry it",
          "Give --advertise HOST:PORT");
    }
  }

  public Services services() {
    return services;
  }

  /** Waits until it is closed, or throws why it had to stop. */
  public void await() throws InterruptedException {
    try {
      stopped.get();
    } catch (ExecutionException e) {
      throw (Failure) requireNonNull(e.getCause());
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
    server.shutdownNow();
    try {
      server.awaitTermination(5, TimeUnit.SECONDS);
      workers.shutdown();
      workers.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    closeConsole();
    store.close();
    lock.close();
    stopped.complete(true);
  }
}
