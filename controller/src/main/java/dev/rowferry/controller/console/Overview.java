package dev.rowferry.controller.console;

import dev.rowferry.controller.Services;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.JobView;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The first page.
 *
 * @param counts of all jobs, whatever the filter
 * @param matching the jobs that pass the filter, worst first
 */
public record Overview(
    Filter filter,
    Map<Health, Integer> counts,
    List<AgentView> agents,
    List<Lane> lanes,
    List<JobView> matching,
    int page) {
  private static final int JOBS_PER_PAGE = 50;
  private static final int MOST_DRAWN = 24;

  /** Each part is empty if it does not narrow. */
  public record Filter(String text, String agent, String health) {
    boolean passes(JobView job) {
      Definition definition = job.getDefinition();
      return (agent.isEmpty() || agent.equals(agentOf(job)))
          && (health.isEmpty() || health.equals(Health.of(job).css()))
          && (text.isEmpty()
              || Stream.concat(
                      Stream.of(
                          definition.getName(),
                          definition.getSource(),
                          definition.getFeed(),
                          agentOf(job)),
                      definition.getTargetsList().stream())
                  .anyMatch(
                      name ->
                          name.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT))));
    }

    public boolean narrows() {
      return !(text + agent + health).isEmpty();
    }

    public String link(int page) {
      return "/?q="
          + Words.encode(text)
          + "&agent="
          + Words.encode(agent)
          + "&health="
          + Words.encode(health)
          + "&page="
          + page;
    }
  }

  /** An agent, or a name that jobs wait for, with its jobs by name. */
  public record Lane(String agent, Health health, String state, List<JobView> jobs) {
    public String link() {
      return new Filter("", agent, "").link(1);
    }

    Health worst() {
      return jobs.stream().map(Health::of).reduce(health, Health::worse);
    }

    public String summary() {
      List<Definition> definitions = jobs.stream().map(JobView::getDefinition).toList();
      return Words.count(jobs.size(), "job")
          + ", "
          + Words.count(
              definitions.stream()
                  .map(Definition::getFeed)
                  .filter(feed -> !feed.isEmpty())
                  .distinct()
                  .count(),
              "feed")
          + ", "
          + Words.count(
              definitions.stream().flatMap(job -> job.getTargetsList().stream()).distinct().count(),
              "target");
    }
  }

  static Overview of(Services services, Visit visit) {
    Filter filter =
        new Filter(visit.field("q").strip(), visit.field("agent"), visit.field("health"));
    List<JobView> all = services.jobs().list(visit.user());
    Map<Health, Integer> counts = new EnumMap<>(Health.class);
    all.forEach(job -> counts.merge(Health.of(job), 1, Integer::sum));
    List<JobView> matching = all.stream().filter(filter::passes).toList();
    List<AgentView> agents =
        services.members().agents(visit.user()).stream()
            .filter(agent -> agent.getState() != AgentView.State.REVOKED)
            .toList();

    Map<String, List<JobView>> byAgent =
        matching.stream().collect(Collectors.groupingBy(Overview::agentOf));
    Map<String, Lane> lanes = new TreeMap<>();
    byAgent.forEach(
        (name, jobs) -> lanes.put(name, new Lane(name, Health.WAITING, "no agent", jobs)));
    for (AgentView agent : agents) {
      String name = agent.getMember().getName();
      if (byAgent.containsKey(name) || !filter.narrows()) {
        lanes.put(
            name,
            new Lane(
                name,
                Health.of(agent),
                Names.of(agent.getState()),
                byAgent.getOrDefault(name, List.of())));
      }
    }
    return new Overview(
        filter,
        counts,
        agents,
        List.copyOf(lanes.values()),
        matching.stream().sorted(Comparator.comparing((JobView job) -> Health.of(job))).toList(),
        Math.max(1, Math.min(visit.number("page", 1), pages(matching.size()))));
  }

  public static String agentOf(JobView job) {
    return job.getAgent().isEmpty() ? job.getDefinition().getRunsOn() : job.getAgent();
  }

  private static int pages(int jobs) {
    return (jobs + JOBS_PER_PAGE - 1) / JOBS_PER_PAGE;
  }

  public int pages() {
    return pages(matching.size());
  }

  public List<JobView> shown() {
    return matching.subList(
        (page - 1) * JOBS_PER_PAGE, Math.min(matching.size(), page * JOBS_PER_PAGE));
  }

  /** Past this, lines cannot be followed by eye, and each job becomes a square. */
  public boolean isDrawn() {
    return matching.size() <= MOST_DRAWN && lanes.size() <= MOST_DRAWN;
  }

  public List<Lane> lanesWorstFirst() {
    return lanes.stream().sorted(Comparator.comparing(Lane::worst)).toList();
  }

  public long online() {
    return agents.stream().filter(agent -> agent.getState() == AgentView.State.ONLINE).count();
  }
}
