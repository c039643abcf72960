package dev.rowferry.proto.connection;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the secrets out of URLs. It keeps only what it recognises, since drivers differ. */
final class Addresses {
  private static final Pattern SCHEME =
      Pattern.compile("(?:jdbc:)?[A-Za-z][A-Za-z0-9+.-]*:(?:[a-z]+:)?(?://)?");
  private static final Pattern PLAIN = Pattern.compile("[^?;#=(]*");
  private static final Pattern DATABASE =
      Pattern.compile("(?i);\\s*database(?:Name)?=([\\p{L}\\p{N}_ .$-]+)(?:;|$)");
  private static final Pattern PARAMETER = Pattern.compile("[?;,(:]\\s*[A-Za-z][\\w. -]*=");

  private Addresses() {}

  static String redact(String url) {
    Matcher scheme = SCHEME.matcher(url);
    if (!scheme.lookingAt()) {
      return "(not a URL)";
    }
    String rest = url.substring(scheme.end());
    int at = rest.lastIndexOf('@');
    if (at >= 0) {
      Matcher parameter = PARAMETER.matcher(rest);
      if (!parameter.find() || parameter.start() > at) {
        rest = rest.substring(at + 1);
      } else {
        // The @ is in a parameter, or ends a password that looks like one.
        String head = rest.substring(0, parameter.start());
        if (!scheme.group().endsWith("//") || !head.matches("[^:@]*(:[0-9]{1,5}(/[^:@]*)?)?")) {
          return scheme.group();
        }
      }
    }
    Matcher plain = PLAIN.matcher(PARAMETER.split(rest, 2)[0]);
    Matcher database = DATABASE.matcher(rest);
    return scheme.group()
        + (plain.lookingAt() ? plain.group() : "")
        + (database.find() ? ";databaseName=" + database.group(1) : "");
  }
}
