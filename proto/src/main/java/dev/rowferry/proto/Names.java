package dev.rowferry.proto;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Help with names that people mistype. */
public final class Names {
  private static final int LONGEST_COMPARED = 64;
  private static final int MOST_LISTED = 30;

  private Names() {}

  /** An enum constant as a file spells it. */
  public static String of(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }

  /** The known name that is a few edits away, if there is one. */
  public static Optional<String> nearest(String typed, Collection<String> known) {
    if (typed.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    return known.stream()
        .min(Comparator.comparingInt(name -> distance(typed, name)))
        .filter(name -> distance(typed, name) <= Math.max(2, typed.length() / 3));
  }

  /** A remedy for an unknown name: the nearest one, or else the choices. */
  public static String suggest(String typed, Collection<String> known) {
    String listed = known.stream().limit(MOST_LISTED).collect(Collectors.joining(", "));
    return nearest(typed, known)
        .map(name -> "The nearest is `" + name + "`")
        .orElse("Choose from: " + listed + (known.size() > MOST_LISTED ? " and others" : ""));
  }

  private static int distance(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
