package dev.rowferry.agent.dialect;

import dev.rowferry.testing.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A native type, and values of it.
 *
 * @param literals in the engine's own SQL
 * @param texts what each must be read as
 * @param refusedBy the engines that have no type for some value, and must say so
 */
record Sample(String type, List<String> literals, List<String> texts, Set<Engine> refusedBy) {
  /** Each value is {@code literal => text}, or a literal whose text is itself without quotes. */
  static Sample of(String type, String... values) {
    List<String> literals = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (String value : values) {
      String[] parts = value.split(" => ", 2);
      literals.add(parts[0]);
      texts.add(parts.length == 2 ? parts[1] : value.replaceAll("(?s)^N?'(.*)'$", "$1"));
    }
    return new Sample(type, literals, texts, Set.of());
  }

  Sample refusedBy(Engine... engines) {
    return new Sample(type, literals, texts, Set.of(engines));
  }

  /** Rows past its values hold NULL. */
  String literal(int row) {
    return row < literals.size() ? literals.get(row) : "NULL";
  }

  String text(int row) {
    return row < texts.size() ? texts.get(row) : "NULL";
  }

  @Override
  public String toString() {
    return type;
  }
}
