package dev.rowferry.agent.plan;

import dev.rowferry.store.row.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the names that users type find the names that databases have. */
public final class NameMatch {
  private static final Pattern PART =
      Pattern.compile(
          "\"((?:[^\"]|\"\")+)\"|\\[((?:[^]]|]])+)]|`((?:[^`]|``)+)`|([^.\"\\[`][^.]*)");
  private static final List<String> CLOSERS = List.of("\"", "]", "`");

  private NameMatch() {}

  public static boolean isPattern(String typed) {
    return typed.contains("*") || typed.contains("?");
  }

  /** Whether a name, or a pattern with * and ?, takes in a table. Case does not count. */
  public static boolean matches(String typed, TableName table) {
    String text = parse(typed).toString();
    String regex = Pattern.quote(text).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
        .matcher(table.toString())
        .matches();
  }

  /** The item with exactly this name, or else the only one that has it in another case. */
  public static <T> Optional<T> find(String typed, Collection<T> items, Function<T, String> name) {
    List<T> alike =
        items.stream().filter(item -> name.apply(item).equalsIgnoreCase(typed)).toList();
    return alike.size() == 1
        ? Optional.of(alike.get(0))
        : alike.stream().filter(item -> name.apply(item).equals(typed)).findFirst();
  }

  /** The table that a name means, with or without quotes. */
  public static Optional<TableName> findTable(String typed, Collection<TableName> tables) {
    return find(typed, tables, TableName::toString)
        .or(() -> find(parse(typed).toString(), tables, TableName::toString));
  }

  /** Reads {@code table} or {@code schema.table}, with a part in any engine's quotes if need be. */
  public static TableName parse(String typed) {
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(typed);
    for (int at = 0; at <= typed.length(); at = part.end() + 1) {
      if (!part.region(at, typed.length()).lookingAt()
          || (part.end() < typed.length() && typed.charAt(part.end()) != '.')
          || parts.size() == 2) {
        return TableName.of(typed);
      }
      parts.add(unquoted(part));
    }
    return parts.size() == 1
        ? TableName.of(parts.get(0))
        : new TableName(parts.get(0), parts.get(1));
  }

  /** What {@link #parse} reads as this name. */
  public static String quoted(TableName table) {
    return Stream.of(table.schema(), table.name())
        .filter(Objects::nonNull)
        .map(part -> '"' + part.replace("\"", "\"\"") + '"')
        .collect(Collectors.joining("."));
  }

  private static String unquoted(Matcher part) {
    for (int i = 0; i < CLOSERS.size(); i++) {
      if (part.group(i + 1) != null) {
        return part.group(i + 1).replace(CLOSERS.get(i).repeat(2), CLOSERS.get(i));
      }
    }
    return part.group();
  }
}
