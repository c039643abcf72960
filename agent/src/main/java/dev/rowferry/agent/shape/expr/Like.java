package dev.rowferry.agent.shape.expr;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Utf8;

/** LIKE, matched on UTF-8 in place. Its time is at worst the text's length times the pattern's. */
final class Like {
  private Like() {}

  /** An empty escape means that there is none. */
  static Term of(Term text, Term pattern, String escape) {
    if (escape.length() > 1 || (!escape.isEmpty() && escape.charAt(0) > 0x7f)) {
      throw new Refusal("ESCAPE takes one ASCII character", "Choose one such as '!'");
    }
    int escapeByte = escape.isEmpty() ? Integer.MIN_VALUE : escape.charAt(0);
    return Term.strict(
        LogicalType.BOOLEAN,
        (args, out) -> out.addLong(Comparisons.bit(matches(args, escapeByte))),
        Types.asText(text, "LIKE"),
        Types.asText(pattern, "LIKE"));
  }

  private static boolean matches(Args args, int escape) {
    byte[] text = args.array(0);
    byte[] pattern = args.array(1);
    int at = args.start(0);
    int end = args.end(0);
    int next = args.start(1);
    int patternEnd = args.end(1);
    // Only the last % need ever take more, so one place to go back to is enough.
    int afterPercent = -1;
    int retry = 0;
    while (at < end || next < patternEnd) {
      if (next < patternEnd) {
        boolean escaped = pattern[next] == escape;
        if (escaped && ++next == patternEnd) {
          throw new BadValue("is matched against a pattern that ends with its escape character");
        }
        byte wanted = pattern[next++];
        if (wanted == '%' && !escaped) {
          afterPercent = next;
          retry = at;
          continue;
        }
        if (at < end && ((wanted == '_' && !escaped) || wanted == text[at])) {
          at += wanted == text[at] ? 1 : Utf8.width(text[at]);
          continue;
        }
      }
      if (afterPercent < 0 || retry >= end) {
        return false;
      }
      retry += Utf8.width(text[retry]);
      at = retry;
      next = afterPercent;
    }
    return true;
  }
}
