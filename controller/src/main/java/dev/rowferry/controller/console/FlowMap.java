package dev.rowferry.controller.console;

import dev.rowferry.controller.console.Overview.Lane;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.JobView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Lays the map out: a lane for each agent and a row for each job, with rows flowing from left to
 * right. A source, feed or target takes the worst health of the jobs that use it.
 */
public final class FlowMap {
  public static final int WIDTH = 1180;
  public static final int NODE_WIDTH = 152;
  public static final int NODE_HEIGHT = 30;
  private static final int ROW = 40;
  private static final int PADDING = 11;
  private static final int TOP = 26;

  /** From left to right. */
  public enum Place {
    SOURCE("Sources"),
    READER("Readers and direct jobs"),
    FEED("Feeds"),
    WRITER("Writers"),
    TARGET("Targets");

    public final String heading;

    Place(String heading) {
      this.heading = heading;
    }

    @SuppressWarnings("EnumOrdinal") // The order is the layout.
    public int x() {
      return 170 + ordinal() * 210;
    }
  }

  public record Node(Place place, String name, int y) {
    public boolean isJob() {
      return place == Place.READER || place == Place.WRITER;
    }

    public String link() {
      return isJob() ? Words.jobPath(name) : new Overview.Filter(name, "", "").link(1);
    }
  }

  public record Edge(Node from, Node to, Health health) {
    /** It bends only in the last gap, so that a direct job's line keeps to its own row. */
    public String path() {
      int end = to.place().x();
      int fromY = from.y() + NODE_HEIGHT / 2;
      int toY = to.y() + NODE_HEIGHT / 2;
      return String.format(
          Locale.ROOT,
          "M%d %dH%dC%d %d %d %d %d %dH%dm-5 -4l5 4l-5 4",
          from.place().x() + NODE_WIDTH,
          fromY,
          end - 58,
          end - 30,
          fromY,
          end - 36,
          toY,
          end - 8,
          toY,
          end - 1);
    }
  }

  public record Band(Lane lane, int y, int height) {}

  /** Connections belong to an agent, and feeds to the whole fleet. */
  private record Key(Place place, String agent, String name) {}

  public final List<Band> bands = new ArrayList<>();
  public final List<Edge> edges = new ArrayList<>();
  public final Map<Node, Health> nodes = new LinkedHashMap<>();
  private final Map<Key, Node> placed = new HashMap<>();
  private int bottom = TOP;

  public FlowMap(List<Lane> lanes) {
    // Lanes that publish come first, so that a feed stands beside its reader.
    lanes.stream()
        .sorted(
            Comparator.comparing(
                lane ->
                    lane.jobs().stream()
                        .allMatch(job -> job.getDefinition().getTargetsCount() > 0)))
        .forEach(this::add);
  }

  public int height() {
    return bottom;
  }

  private void add(Lane lane) {
    int y = bottom + PADDING;
    for (JobView job : lane.jobs()) {
      y = add(lane.agent(), job.getDefinition(), Health.of(job), y);
    }
    int height = Math.max(y - bottom, ROW + PADDING) + 1;
    bands.add(new Band(lane, bottom, height));
    bottom += height + 6;
  }

  /** Returns where the next row begins. */
  private int add(String agent, Definition job, Health health, int y) {
    boolean writer = job.getSource().isEmpty();
    Key feed = new Key(Place.FEED, "", job.getFeed());
    Node node =
        node(new Key(writer ? Place.WRITER : Place.READER, agent, job.getName()), health, y);
    Node input = node(writer ? feed : new Key(Place.SOURCE, agent, job.getSource()), health, y);
    edges.add(new Edge(input, node, health));
    if (!writer && !job.getFeed().isEmpty()) {
      edges.add(new Edge(node, node(feed, health, y), health));
    }
    int free = y;
    for (String name : job.getTargetsList()) {
      Node target = node(new Key(Place.TARGET, agent, name), health, free);
      edges.add(new Edge(node, target, health));
      free = Math.max(free, target.y() + ROW);
    }
    return Math.max(free, y + ROW);
  }

  private Node node(Key key, Health health, int y) {
    Node node = placed.computeIfAbsent(key, absent -> new Node(key.place(), key.name(), y));
    nodes.merge(node, health, Health::worse);
    return node;
  }
}
