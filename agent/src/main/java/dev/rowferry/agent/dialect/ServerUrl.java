package dev.rowferry.agent.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.InvalidInput;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL of the form {@code [jdbc:]engine://user:password@host:port/database?name=value}.
 *
 * @param database not decoded; empty if the URL names none
 * @param properties the parameters, the user and the password
 */
public record ServerUrl(String hosts, String database, Map<String, String> properties) {
  private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:.]+])(?::[0-9]{1,5})?";

  // The password runs to the last @ that a host follows, since people do not escape it.
  private static final Pattern WITH_LOGIN = form("([^:/?]*)(?::(.*))?@");
  private static final Pattern WITHOUT_LOGIN = form("()()");

  private static Pattern form(String login) {
    return Pattern.compile(
        "(?:jdbc:)?\\w+://" + login + "(" + HOST + "(?:," + HOST + ")*)(?:/([^/?]*))?(?:\\?(.*))?");
  }

  public static ServerUrl of(DatabaseSpec spec) {
    Matcher url = WITHOUT_LOGIN.matcher(spec.url());
    if (!url.matches()) {
      url = WITH_LOGIN.matcher(spec.url());
    }
    if (!url.matches()) {
      throw malformed(spec);
    }
    Map<String, String> properties = new HashMap<>();
    try {
      for (String pair : Objects.requireNonNullElse(url.group(5), "").split("&", -1)) {
        String[] parts = pair.split("=", 2);
        put(properties, decode(parts[0]), parts.length == 1 ? "true" : decode(parts[1]));
      }
      put(properties, "user", decode(url.group(1)));
      put(properties, "password", decode(url.group(2)));
    } catch (IllegalArgumentException e) {
      throw malformed(spec);
    }
    put(properties, "user", spec.user());
    put(properties, "password", spec.password());
    return new ServerUrl(url.group(3), Objects.requireNonNullElse(url.group(4), ""), properties);
  }

  /** The driver's properties: the URL's win over the defaults, and lose to the required ones. */
  public Properties properties(Map<String, String> defaults, Map<String, String> required) {
    Properties all = new Properties();
    all.putAll(defaults);
    all.putAll(properties);
    all.putAll(required);
    return all;
  }

  private static void put(Map<String, String> properties, String name, @Nullable String value) {
    if (!name.isEmpty() && value != null && !value.isEmpty()) {
      properties.put(name, value);
    }
  }

  private static String decode(@Nullable String text) {
    return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private static InvalidInput malformed(DatabaseSpec spec) {
    return new InvalidInput(
        "The URL of `" + spec.name() + "` cannot be read",
        "Write it as engine://user:password@host:port/database, with %25 for a % in the password");
  }

  @Override
  public String toString() {
    return hosts + "/" + database;
  }
}
