package dev.rowferry.controller.fleet;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which agent holds a job. It has no state beyond the counts that it is given. */
final class Placement {
  /** An agent's connection, as far as placement cares. */
  enum Presence {
    ONLINE,
    /** Not connected, but it may only be restarting. */
    AWAY,
    LOST
  }

  record Candidate(String id, Presence presence, Set<String> connections) {}

  private final Map<String, Integer> load;

  /** Starts from the number of jobs that each agent holds, by its id. */
  Placement(Map<String, Integer> load) {
    this.load = new HashMap<>(load);
  }

  /**
   * The id of the job's holder, or empty. A job stays put unless its holder is lost or no longer a
   * candidate, because a move costs a new base. It also stays with a lost holder while no other can
   * take it: that one may be cut off and still working.
   */
  String place(String holder, Set<String> needs, List<Candidate> candidates) {
    Optional<Candidate> held =
        candidates.stream().filter(each -> each.id().equals(holder)).findFirst();
    if (held.filter(
            each -> each.presence() != Presence.LOST && each.connections().containsAll(needs))
        .isPresent()) {
      return holder;
    }
    List<Candidate> online =
        candidates.stream().filter(each -> each.presence() == Presence.ONLINE).toList();
    String chosen =
        leastLoaded(online.stream().filter(each -> each.connections().containsAll(needs)))
            .or(() -> held.map(Candidate::id))
            // This one will refuse the job and say why, which is better than silence.
            .or(() -> leastLoaded(online.stream()))
            .orElse("");
    if (!chosen.equals(holder)) {
      load.merge(chosen, 1, Integer::sum);
      load.merge(holder, -1, Integer::sum);
    }
    return chosen;
  }

  private Optional<String> leastLoaded(Stream<Candidate> candidates) {
    return candidates
        .map(Candidate::id)
        .min(
            Comparator.<String>comparingInt(id -> load.getOrDefault(id, 0))
                .thenComparing(Comparator.naturalOrder()));
  }
}
