package dev.rowferry.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns. Numbers go to the right, with their thousands marked. */
final class Table {
  private final List<List<String>> lines = new ArrayList<>();
  private final boolean[] numeric;

  Table(String... headings) {
    numeric = new boolean[headings.length];
    row((Object[]) headings);
  }

  /** A null cell is left empty. */
  Table row(@Nullable Object... cells) {
    List<String> line = new ArrayList<>();
    for (int i = 0; i < numeric.length; i++) {
      Object cell = cells[i];
      if (cell instanceof Long || cell instanceof Integer) {
        numeric[i] = true;
        line.add(count(((Number) cell).longValue()));
      } else {
        line.add(cell == null ? "" : printable(cell.toString()));
      }
    }
    lines.add(line);
    return this;
  }

  void print(PrintWriter out) {
    int[] widths = new int[numeric.length];
    Arrays.setAll(widths, i -> lines.stream().mapToInt(l -> width(l.get(i))).max().orElse(0));
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - width(line.get(i)));
        text.append(numeric[i] ? padding + line.get(i) : line.get(i) + padding).append("  ");
      }
      out.println(text.toString().stripTrailing());
    }
  }

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Names and values come from databases, and must not steer the terminal. */
  static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> safe.append("\\n");
        case '\r' -> safe.append("\\r");
        case '\t' -> safe.append("\\t");
        default -> safe.append(Character.isISOControl(c) ? "\\x%02x".formatted((int) c) : c);
      }
    }
    return safe.toString();
  }

  /** East Asian letters and emoji take two cells of a terminal. */
  private static int width(String text) {
    return text.codePoints().map(c -> (c >= 0x2E80 && c <= 0xD7A3) || c >= 0x1F300 ? 2 : 1).sum();
  }
}
