package dev.rowferry.agent.subset;

import dev.rowferry.proto.job.Subset;
import dev.rowferry.store.row.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Where the walk goes from a row of each table. It knows tables and links, and no rows. */
final class Routes {
  private record Visit(TableName table, Role role) {}

  private final TableName root;
  private final Set<TableName> whole;
  private final Set<TableName> skipped;
  private final Map<TableName, List<Link>> byChild;
  private final Map<TableName, List<Link>> byParent;
  private final Role aboveDescendants;
  private final Set<TableName> related = new HashSet<>();
  private final Map<Visit, List<Step>> steps = new LinkedHashMap<>();

  Routes(
      TableName root,
      Subset.Traverse traverse,
      List<Link> links,
      Set<TableName> whole,
      Set<TableName> skipped) {
    this.root = root;
    this.whole = whole;
    this.skipped = skipped;
    byChild = links.stream().distinct().collect(Collectors.groupingBy(Link::child));
    byParent = links.stream().distinct().collect(Collectors.groupingBy(Link::parent));
    Visit start = new Visit(root, Role.DESCENDANT);
    // With every table counted as related, no step leads down from an ancestor.
    related.addAll(byChild.keySet());
    aboveDescendants = traverse == Subset.Traverse.FULL ? Role.ANCESTOR : Role.PARENT;
    explore(start);
    related.retainAll(tables());
    steps.clear();
    explore(start);
    whole.forEach(table -> explore(new Visit(table, Role.PARENT)));
  }

  private void explore(Visit start) {
    Deque<Visit> waiting = new ArrayDeque<>(List.of(start));
    while (!waiting.isEmpty()) {
      Visit visit = waiting.remove();
      if (!steps.containsKey(visit)) {
        List<Step> onward = onward(visit);
        steps.put(visit, onward);
        onward.forEach(step -> waiting.add(new Visit(step.to(), step.role())));
      }
    }
  }

  private List<Step> onward(Visit visit) {
    List<Step> onward = new ArrayList<>();
    for (Link link : byParent.getOrDefault(visit.table(), List.of())) {
      if (skipped.contains(link.child())) {
        continue;
      }
      if (visit.role() == Role.DESCENDANT) {
        onward.add(new Step(link, Role.DESCENDANT));
      } else if (visit.role() != Role.PARENT && !related.contains(link.child())) {
        onward.add(new Step(link, Role.RELATIVE));
      }
    }
    Role above = visit.role().covers(Role.ANCESTOR) ? aboveDescendants : Role.PARENT;
    for (Link link : byChild.getOrDefault(visit.table(), List.of())) {
      onward.add(new Step(link, above));
    }
    return onward;
  }

  TableName root() {
    return root;
  }

  Set<TableName> whole() {
    return whole;
  }

  /** Every table that the walk can reach, the root first. */
  List<TableName> tables() {
    return steps.keySet().stream().map(Visit::table).distinct().toList();
  }

  List<Step> from(TableName table, Role role) {
    // A whole table has every parent already.
    return steps.getOrDefault(new Visit(table, role), List.of()).stream()
        .filter(step -> step.role() != Role.PARENT || !whole.contains(step.to()))
        .toList();
  }

  /** Every step, in an order that leaves few of them to be taken twice. */
  List<Step> steps() {
    return steps.values().stream()
        .flatMap(List::stream)
        .distinct()
        .sorted(Comparator.comparing(Step::role))
        .toList();
  }
}
