package dev.rowferry.proto.connection;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Public keys for every feed of a drop, or by feed name. */
public record KeyList(List<String> everyFeed, Map<String, List<String>> byFeed) {
  /** Stands for the agents that the controller has assigned to the same feed. */
  public static final String FLEET = "fleet";

  public static final KeyList NONE = new KeyList(List.of(), Map.of());

  public KeyList {
    everyFeed = List.copyOf(everyFeed);
    byFeed = Map.copyOf(byFeed);
  }

  /** The entries as written, which may include {@link #FLEET} and omit this home's own key. */
  public List<String> forFeed(String feed) {
    return byFeed.getOrDefault(feed, everyFeed);
  }

  /** This list with each {@link #FLEET} entry replaced by these keys. */
  public KeyList withFleet(List<String> keys) {
    UnaryOperator<List<String>> spell =
        entries ->
            entries.stream()
                .flatMap(entry -> entry.equals(FLEET) ? keys.stream() : Stream.of(entry))
                .distinct()
                .toList();
    return new KeyList(
        spell.apply(everyFeed),
        byFeed.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> spell.apply(entry.getValue()))));
  }
}
