package dev.rowferry.proto.yaml;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.job.Place;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A map whose keys have been checked against a section. */
public final class Fields {
  private final Value whole;
  private final List<String> known;
  private final Map<String, Value> entries;

  Fields(Value whole, Form.Section section, Map<String, Value> entries) {
    this.whole = whole;
    this.known = section.names();
    this.entries = entries;
    entries.forEach(
        (name, value) -> {
          if (!known.contains(name)) {
            throw value.place().invalid("unknown key `" + name + "`", Names.suggest(name, known));
          }
        });
  }

  public Place place() {
    return whole.place();
  }

  public Set<String> names() {
    return entries.keySet();
  }

  public boolean has(String key) {
    return get(key).isPresent();
  }

  public Optional<Value> get(String key) {
    if (!known.contains(key)) {
      throw new IllegalArgumentException(key + " is not in the table of keys");
    }
    return Optional.ofNullable(entries.get(key));
  }

  public Value require(String key) {
    return get(key).orElseThrow(() -> whole.invalid("lacks `" + key + "`", "Add it"));
  }

  public <T> T get(String key, Function<Value, T> reader, T otherwise) {
    return get(key).map(reader).orElse(otherwise);
  }

  public <T> @Nullable T orNull(String key, Function<Value, T> reader) {
    return get(key).map(reader).orElse(null);
  }

  public @Nullable String text(String key) {
    return orNull(key, Value::text);
  }

  public List<String> texts(String key) {
    return get(key, Value::texts, List.of());
  }

  /** Refuses each of the others where the key is present. */
  public void exclude(String key, String... others) {
    for (String other : others) {
      if (has(key) && has(other)) {
        throw require(other).invalid("cannot be used with `" + key + "`", "Remove one of them");
      }
    }
  }
}
