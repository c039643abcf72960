package dev.rowferry.proto.connection;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The connections that a job may name. */
public final class Connections {
  private final Map<String, ConnectionDefinition> definitions;
  private final Map<String, String> environment;

  public Connections(
      Map<String, ConnectionDefinition> definitions, Map<String, String> environment) {
    this.definitions = new TreeMap<>(definitions);
    this.environment = environment;
  }

  public static Connections of(ConnectionSpec... specs) {
    Map<String, ConnectionDefinition> definitions = new HashMap<>();
    for (ConnectionSpec spec : specs) {
      definitions.put(spec.name(), environment -> spec);
    }
    return new Connections(definitions, Map.of());
  }

  /** These and a job's own, which win. */
  public Connections with(Map<String, ConnectionDefinition> inline) {
    Map<String, ConnectionDefinition> all = new HashMap<>(definitions);
    all.putAll(inline);
    return new Connections(all, environment);
  }

  public List<String> names() {
    return List.copyOf(definitions.keySet());
  }

  public ConnectionSpec get(String name) {
    ConnectionDefinition definition = definitions.get(name);
    if (definition == null) {
      throw new InvalidInput(
          "There is no connection named `" + name + "`",
          definitions.isEmpty()
              ? "Define it in connections.yaml in the home folder, or under `connections` in a local job file"
              : Names.suggest(name, definitions.keySet()));
    }
    return definition.resolve(environment);
  }

  public DatabaseSpec database(String name) {
    return get(name, DatabaseSpec.class, "a database");
  }

  public FolderSpec folder(String name) {
    return get(name, FolderSpec.class, "a folder");
  }

  public WebhookSpec webhook(String name) {
    return get(name, WebhookSpec.class, "a webhook");
  }

  /** The connection, provided that its owner allows writing. */
  public ConnectionSpec writable(String name) {
    ConnectionSpec spec = get(name);
    if (!spec.write()) {
      throw new InvalidInput(
          "The connection `" + name + "` is read-only",
          "To let jobs write to it, add `write: true` to its definition");
    }
    return spec;
  }

  private <T extends ConnectionSpec> T get(String name, Class<T> type, String kind) {
    ConnectionSpec spec = get(name);
    if (!type.isInstance(spec)) {
      throw new InvalidInput(
          "The connection `" + name + "` is not " + kind, "Name one that is, or correct its `url`");
    }
    return type.cast(spec);
  }
}
