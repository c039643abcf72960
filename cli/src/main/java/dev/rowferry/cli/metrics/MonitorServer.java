package dev.rowferry.cli.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.failure.Failure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP port for scrapes and probes. */
final class MonitorServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MonitorServer.class);
  private static final int THREADS = 4;

  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Supplier<String> metrics;
  private final BooleanSupplier ready;
  private final HttpServer server;
  private final Address address;

  MonitorServer(Address listen, Supplier<String> metrics, BooleanSupplier ready) {
    this.metrics = metrics;
    this.ready = ready;
    // In seconds. Without them a stalled client keeps its thread for good.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "60");
    try {
      server = HttpServer.create(new InetSocketAddress(listen.host(), listen.port()), 0);
    } catch (IOException e) {
      throw new Failure(
          "Cannot serve metrics on " + listen,
          "Choose a free port on one of this machine's addresses with --metrics",
          String.valueOf(e.getMessage()),
          e);
    }
    address = new Address(listen.host(), server.getAddress().getPort());
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
    LOG.info("Metrics are at http://{}/metrics", address);
  }

  Address address() {
    return address;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" -> scrape(exchange);
        case "/health/live" -> send(exchange, 200, "live\n");
        case "/health/ready" -> {
          boolean isReady = ready.getAsBoolean();
          send(exchange, isReady ? 200 : 503, isReady ? "ready\n" : "not ready\n");
        }
        default -> send(exchange, 404, "Ask for /metrics, /health/live or /health/ready\n");
      }
    }
  }

  private void scrape(HttpExchange exchange) throws IOException {
    try {
      send(exchange, 200, metrics.get());
    } catch (RuntimeException e) {
      LOG.warn("Cannot gather metrics: {}", e.getMessage());
      send(exchange, 500, "Cannot gather metrics. The log says why.\n");
    }
  }

  private static void send(HttpExchange exchange, int status, String text) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      byte[] body = text.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
