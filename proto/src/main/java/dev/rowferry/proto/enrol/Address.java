package dev.rowferry.proto.enrol;

import static java.util.Objects.requireNonNullElse;

import dev.rowferry.proto.failure.InvalidInput;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a controller is reached, or listens. */
public record Address(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9._-]{1,253})):([0-9]{1,5})");

  public static Address parse(String text) {
    Matcher match = FORM.matcher(text);
    if (!match.matches() || Integer.parseInt(match.group(3)) > 65_535) {
      throw new InvalidInput(
          "`" + text + "` is not an address",
          "Write HOST:PORT, such as 127.0.0.1:7433 or [::1]:7433");
    }
    return new Address(
        requireNonNullElse(match.group(1), match.group(2)), Integer.parseInt(match.group(3)));
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
