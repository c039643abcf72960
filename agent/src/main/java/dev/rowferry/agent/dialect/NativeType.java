package dev.rowferry.agent.dialect;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A native type's text taken apart: {@code numeric(10,2)} or {@code time(3) with time zone}.
 *
 * @param name in lower case, with the words after the brackets
 * @param size the first number in the brackets, or -1; likewise {@code scale}, the second
 */
public record NativeType(String name, int size, int scale) {
  private static final Pattern NUMBERS =
      Pattern.compile("\\s*\\(\\s*([0-9]{1,9})\\s*(?:,\\s*(-?[0-9]{1,9})\\s*)?\\)");

  public static NativeType parse(String text) {
    Matcher numbers = NUMBERS.matcher(text);
    if (!numbers.find()) {
      return new NativeType(text.strip().toLowerCase(Locale.ROOT), -1, -1);
    }
    int size = Integer.parseInt(numbers.group(1));
    int scale = numbers.group(2) == null ? 0 : Integer.parseInt(numbers.group(2));
    return new NativeType(numbers.replaceFirst("").strip().toLowerCase(Locale.ROOT), size, scale);
  }

  public int sizeOr(int absent) {
    return size < 0 ? absent : size;
  }
}
