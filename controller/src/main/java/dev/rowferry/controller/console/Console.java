package dev.rowferry.controller.console;

import dev.rowferry.controller.Services;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.enrol.Certificates;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.ConsoleLink;
import dev.rowferry.proto.wire.Member;
import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Clock;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** The web console's port: plain HTTP on loopback, and TLS on any other address. */
public final class Console implements AutoCloseable {
  private static final long MOST_REQUEST_BYTES = 8 << 20;

  private final Services services;
  private final Logins logins;
  private final String host;
  private final boolean tls;
  private final Javalin server;

  /**
   * Returns once it is listening.
   *
   * @param advertisedHost the name in links, if it listens on every address
   */
  public Console(Services services, Address listen, String advertisedHost, Clock clock) {
    InetAddress bound = new InetSocketAddress(listen.host(), listen.port()).getAddress();
    if (bound == null) {
      throw new InvalidInput(
          "The host " + listen.host() + " is unknown",
          "Give --console an address of this machine, or 0.0.0.0 for all of them");
    }
    this.services = services;
    this.logins = new Logins(services.access(), clock);
    this.host = bound.isAnyLocalAddress() ? advertisedHost : listen.host();
    this.tls = !bound.isLoopbackAddress();
    this.server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.http.maxRequestSize = MOST_REQUEST_BYTES;
              config.jetty.addConnector(
                  (jetty, http) -> {
                    ServerConnector connector = connector(jetty, http);
                    connector.setHost(bound.getHostAddress());
                    connector.setPort(listen.port());
                    return connector;
                  });
              new Routes(services, logins, clock).addTo(config.routes);
            });
    try {
      server.start();
    } catch (JavalinException e) {
      throw new Failure(
          "The console cannot listen on " + listen,
          "Choose a free port on one of this machine's addresses with --console",
          null,
          e);
    }
  }

  private ServerConnector connector(Server jetty, HttpConfiguration http) {
    if (!tls) {
      return new ServerConnector(jetty, new HttpConnectionFactory(http));
    }
    SslContextFactory.Server factory = new SslContextFactory.Server();
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {services.authority().serverIdentity(host)}, null, null);
      factory.setSslContext(context);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    // A proxy or a tunnel in front may call it by another name than the certificate's.
    SecureRequestCustomizer anyName = new SecureRequestCustomizer();
    anyName.setSniHostCheck(false);
    http.addCustomizer(anyName);
    return new ServerConnector(jetty, factory, new HttpConnectionFactory(http));
  }

  public String url() {
    return (tls ? "https://" : "http://") + new Address(host, server.port());
  }

  /** Logs one browser in as the caller. */
  public ConsoleLink link(Member caller) {
    return ConsoleLink.newBuilder()
        .setUrl(url() + "/login?token=" + logins.offer(caller))
        .setValidMillis(Logins.LINK_LIFE.toMillis())
        .setAuthoritySha256(
            tls
                ? Certificates.sha256Hex(Certificates.encode(services.authority().certificate()))
                : "")
        .build();
  }

  @Override
  public void close() {
    server.stop();
  }
}
