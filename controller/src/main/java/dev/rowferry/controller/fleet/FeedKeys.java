package dev.rowferry.controller.fleet;

import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.Definition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What {@code fleet} stands for in each feed. Drops have local names, so feeds are matched by name
 * alone. A whole pool is listed, so that a job can move without a change of keys.
 */
final class FeedKeys {
  private final Map<String, Set<String>> recipients = new HashMap<>();
  private final Map<String, Set<String>> publishers = new HashMap<>();

  void add(Definition job, List<AgentEntry> candidates) {
    for (AgentEntry agent : job.getFeed().isEmpty() ? List.<AgentEntry>of() : candidates) {
      String key = agent.inventory.getPublicKey();
      if (!key.isEmpty()) {
        recipients.computeIfAbsent(job.getFeed(), feed -> new TreeSet<>()).add(key);
        if (!job.getSource().isEmpty()) {
          publishers.computeIfAbsent(job.getFeed(), feed -> new TreeSet<>()).add(key);
        }
      }
    }
  }

  Assignment.Builder fill(Assignment.Builder assignment, Definition job) {
    return assignment
        .addAllRecipients(recipients.getOrDefault(job.getFeed(), Set.of()))
        .addAllPublishers(publishers.getOrDefault(job.getFeed(), Set.of()));
  }
}
