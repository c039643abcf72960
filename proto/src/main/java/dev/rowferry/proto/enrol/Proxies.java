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
import java.util.stream.Stream;

/** The HTTP proxy that {@code HTTPS_PROXY} and {@code NO_PROXY} choose. */
final class Proxies {
  private Proxies() {}

  static ProxyDetector detector(Address target, Map<String, String> environment) {
    String setting = variable(environment, "HTTPS_PROXY");
    if (setting.isEmpty() || isExempt(target, variable(environment, "NO_PROXY"))) {
      return address -> null;
    }
    URI proxy = parse(setting);
    String[] login = requireNonNullElse(proxy.getUserInfo(), "").split(":", 2);
    return address -> {
      InetSocketAddress via =
          new InetSocketAddress(
              InetAddress.getByName(proxy.getHost()), proxy.getPort() < 0 ? 80 : proxy.getPort());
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
