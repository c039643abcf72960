package dev.rowferry.agent.dialect;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.dialect.SqlTokens.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A CREATE TABLE statement as a server gives it back, split into its columns and constraints. */
public final class TableText {
  private final List<List<Token>> items = new ArrayList<>();
  private final Map<Token, Token> enders = new HashMap<>();

  public TableText(String create, Set<SqlTokens.Syntax> syntax) {
    List<Token> item = new ArrayList<>();
    int depth = 0;
    for (Token token : SqlTokens.of(create, syntax)) {
      if (depth == 1 && token.is(",", ")")) {
        items.add(item);
        enders.put(item.get(0), token);
        item = new ArrayList<>();
        if (token.is(")")) {
          break;
        }
      } else if (depth > 0) {
        item.add(token);
      }
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
  }

  public List<List<Token>> items() {
    return items;
  }

  /** A column's definition, from its name on. */
  public List<Token> column(String name) {
    return items.stream()
        .filter(
            item -> item.get(0).name().equals(name) || item.get(0).text().equals("'" + name + "'"))
        .findFirst()
        .orElseThrow();
  }

  /** Where an item's text ends, with any comment that is in it. */
  public int end(List<Token> item) {
    return requireNonNull(enders.get(item.get(0))).start();
  }

  /** The place in a column's definition of the first of these words, or else its length. */
  public int afterType(List<Token> column, String... words) {
    return IntStream.range(1, column.size())
        .filter(i -> column.get(i).is(words))
        .findFirst()
        .orElse(column.size());
  }
}
