package dev.rowferry.proto.job;

import dev.rowferry.proto.connection.ConnectionDefinition;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job file, checked and with its defaults filled in.
 *
 * @param webhooks the connections named by {@code notify}
 * @param connections the file's own {@code connections} block
 * @param folder where the file is; null for a job that came as text or from the command line
 */
public record Job(
    String name,
    @Nullable String description,
    @Nullable Schedule schedule,
    int retries,
    @Nullable String agent,
    List<String> webhooks,
    @Nullable Source source,
    @Nullable Publish publish,
    @Nullable Subscribe subscribe,
    List<TargetSpec> targets,
    Map<String, ConnectionDefinition> connections,
    @Nullable Path folder) {
  public static final int DEFAULT_RETRIES = 3;

  public Job {
    webhooks = List.copyOf(webhooks);
    targets = List.copyOf(targets);
    connections = Collections.unmodifiableMap(new LinkedHashMap<>(connections));
  }

  public enum Kind {
    DIRECT,
    READER,
    WRITER
  }

  public Job withConnections(Map<String, ConnectionDefinition> others) {
    return new Job(
        name,
        description,
        schedule,
        retries,
        agent,
        webhooks,
        source,
        publish,
        subscribe,
        targets,
        others,
        folder);
  }

  public Job withTargets(List<TargetSpec> others) {
    return new Job(
        name,
        description,
        schedule,
        retries,
        agent,
        webhooks,
        source,
        publish,
        subscribe,
        others,
        connections,
        folder);
  }

  public Kind kind() {
    return subscribe != null ? Kind.WRITER : publish != null ? Kind.READER : Kind.DIRECT;
  }

  /** The targets' connections and the drop that is published to. */
  public Set<String> writtenConnections() {
    Set<String> names = new LinkedHashSet<>();
    targets.forEach(target -> names.add(target.connection()));
    if (publish != null) {
      names.add(publish.drop());
    }
    return names;
  }

  public Set<String> usedConnections() {
    Set<String> names = new LinkedHashSet<>();
    if (source != null) {
      names.add(source.connection());
    }
    if (subscribe != null) {
      names.add(subscribe.drop());
    }
    names.addAll(writtenConnections());
    names.addAll(webhooks);
    return names;
  }
}
