package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A declared reference.
 *
 * @param cascades whether the database changes or deletes children when their parent is changed or
 *     deleted
 * @param definition the engine's own text for it, where it must be dropped to be suspended
 */
public record ForeignKey(
    String name,
    TableName child,
    Reference reference,
    boolean cascades,
    @Nullable String definition) {
  /** Joins keys of one column each, given in their columns' order, by their table and name. */
  public static List<ForeignKey> ofColumnPairs(List<ForeignKey> pairs) {
    Map<List<?>, ForeignKey> keys = new LinkedHashMap<>();
    pairs.forEach(pair -> keys.merge(List.of(pair.child, pair.name), pair, ForeignKey::followedBy));
    return List.copyOf(keys.values());
  }

  private ForeignKey followedBy(ForeignKey next) {
    Reference both =
        new Reference(
            concat(reference.columns(), next.reference.columns()),
            parent(),
            concat(reference.parentColumns(), next.reference.parentColumns()));
    return new ForeignKey(name, child, both, cascades, definition);
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  public TableName parent() {
    return reference.parent();
  }
}
