package dev.rowferry.proto.enrol;

import static java.util.Objects.requireNonNullElse;

import dev.rowferry.proto.failure.InvalidInput;
import io.grpc.HttpConnectProxiedSocketAddress;
import io.grpc.ProxyDetector;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The HTTP proxy that {@code HTTPS_PROXY} and {@code NO_PROXY} choose. */
public final class Proxies {
  private Proxies() {}

  public static Optional<URI> choose(Address target, Map<String, String> environment) {
    String setting = variable(environment, "HTTPS_PROXY");
    return setting.isEmpty() || isExempt(target, variable(environment, "NO_PROXY"))
        ? Optional.empty()
        : Optional.of(parse(setting));
  }

  public static int port(URI proxy) {
    return proxy.getPort() < 0 ? 80 : proxy.getPort();
  }

  static ProxyDetector detector(Address target, Map<String, String> environment) {
    URI proxy = choose(target, environment).orElse(null);
    if (proxy == null) {
      return address -> null;
    }
    String[] login = requireNonNullElse(proxy.getUserInfo(), "").split(":", 2);
    return address -> {
      InetSocketAddress via =
          new InetSocketAddress(InetAddress.getByName(proxy.getHost()), port(proxy));
      // The proxy resolves the controller's name, which this network may not know.
      return HttpConnectProxiedSocketAddress.newBuilder()
          .setProxyAddress(via)
          .setTargetAddress(InetSocketAddress.createUnresolved(target.host(), target.port()))
          .setUsername(login[0].isEmpty() ? null : login[0])
          .setPassword(login.length > 1 ? login[1] : null)
          .build();
    };
  }

  private static URI parse(String setting) {
    InvalidInput refusal =
        new InvalidInput(
            "HTTPS_PROXY is not the address of an HTTP proxy",
            "Write http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with symbols percent-encoded");
    try {
      URI proxy = new URI(setting.contains("://") ? setting : "http://" + setting);
      if (!"http".equalsIgnoreCase(proxy.getScheme()) || proxy.getHost() == null) {
        throw refusal;
      }
      return proxy;
    } catch (URISyntaxException e) {
      throw refusal;
    }
  }

  private static boolean isExempt(Address target, String list) {
    String host = "." + target.host().toLowerCase(Locale.ROOT);
    return Stream.of(list.toLowerCase(Locale.ROOT).split("[,\\s]+"))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
        .anyMatch(
            entry ->
                entry.equals("*")
                    || host.endsWith("." + entry)
                    || (host + ":" + target.port()).endsWith("." + entry));
  }

  private static String variable(Map<String, String> environment, String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toLowerCase(Locale.ROOT), ""))
        .strip();
  }
}
