package dev.rowferry.agent.subset;

import dev.rowferry.proto.job.Amount;
import dev.rowferry.proto.job.Subset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random tables, references and rows, and the subset of them by the manual's words: row by row, in
 * memory. Every table has the columns id, code, a and b, then those of its references.
 */
final class RandomSchema {
  private static final List<List<String>> KEYS =
      List.of(List.of("id"), List.of("code"), List.of("a", "b"));

  private record Ref(
      String child, List<String> from, String parent, List<String> to, boolean declared) {}

  /** {@code copy} tells identical rows apart. */
  private record Row(String table, int copy, Map<String, Integer> values) {
    String line() {
      return values.values().stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
  }

  private final Random random;
  private final List<String> keyed = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private final List<Ref> refs = new ArrayList<>();
  private final List<Row> rows = new ArrayList<>();

  RandomSchema(Random random) {
    this.random = random;
    IntStream.range(0, 2 + random.nextInt(6)).forEach(i -> keyed.add("t" + i));
    tables.addAll(keyed);
    IntStream.range(0, random.nextInt(3)).forEach(i -> tables.add("keyless" + i));
    for (int i = tables.size() - 1 + random.nextInt(4); i > 0; i--) {
      String prefix = "r" + i;
      List<String> to = any(KEYS);
      List<String> from = to.stream().map(name -> prefix + name).toList();
      refs.add(new Ref(any(tables), from, any(keyed), to, random.nextInt(4) > 0));
    }
    for (String table : tables) {
      for (int id = 0; id < 12; id++) {
        addRow(table, id);
      }
    }
  }

  private static Map<String, Integer> keys(int id) {
    Map<String, Integer> values = new LinkedHashMap<>();
    values.put("id", id);
    values.put("code", id == 11 ? null : 11 - id);
    values.put("a", id / 3);
    values.put("b", id % 3);
    return values;
  }

  private void addRow(String table, int id) {
    Map<String, Integer> values = keys(id);
    for (Ref ref : refsOf(table)) {
      Map<String, Integer> parent = keys(random.nextInt(12));
      for (int i = 0; i < ref.from().size(); i++) {
        values.put(ref.from().get(i), random.nextInt(5) == 0 ? null : parent.get(ref.to().get(i)));
      }
    }
    for (int copy = keyed.contains(table) ? 0 : random.nextInt(3); copy >= 0; copy--) {
      rows.add(new Row(table, copy, values));
    }
  }

  private List<Ref> refsOf(String child) {
    return refs.stream().filter(ref -> ref.child().equals(child)).toList();
  }

  private <T> T any(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  List<String> script() {
    List<String> script = new ArrayList<>(List.of("PRAGMA foreign_keys = OFF", "BEGIN"));
    for (String table : tables) {
      List<String> parts = new ArrayList<>(List.of("id INT, code INT, a INT, b INT"));
      refsOf(table).forEach(ref -> ref.from().forEach(name -> parts.add(name + " INT")));
      if (keyed.contains(table)) {
        parts.add("PRIMARY KEY (id), UNIQUE (code), UNIQUE (a, b)");
      }
      refsOf(table).stream()
          .filter(Ref::declared)
          .map(
              ref ->
                  "FOREIGN KEY (%s) REFERENCES %s (%s)"
                      .formatted(
                          String.join(",", ref.from()), ref.parent(), String.join(",", ref.to())))
          .forEach(parts::add);
      script.add("CREATE TABLE " + table + " (" + String.join(", ", parts) + ")");
      script.add(
          rows.stream()
              .filter(row -> row.table().equals(table))
              .map(Row::line)
              .collect(Collectors.joining("), (", "INSERT INTO " + table + " VALUES (", ")")));
    }
    script.add("COMMIT");
    return script;
  }

  Subset randomSubset() {
    String root = any(keyed);
    return new Subset(
        root,
        root + ".id > 3",
        new Amount.Count(1 + random.nextInt(3)),
        any(List.of(Subset.Traverse.values())),
        refs.stream()
            .filter(ref -> !ref.declared())
            .map(ref -> new Subset.Relation(ref.child(), ref.from(), ref.parent(), ref.to()))
            .toList(),
        tables.stream().filter(table -> random.nextInt(12) == 0).toList(),
        tables.stream().filter(table -> !table.equals(root) && random.nextInt(8) == 0).toList());
  }

  Map<String, List<String>> pick(Subset subset) {
    Set<Row> roots =
        rows.stream()
            .filter(row -> row.table().equals(subset.root()) && row.values().get("id") > 3)
            .limit(subset.limit().of(0))
            .collect(Collectors.toSet());
    Predicate<String> followed = table -> !subset.skip().contains(table);
    Set<Row> picked = withParents(withChildren(roots, followed));
    if (subset.traverse() == Subset.Traverse.FULL) {
      Set<String> below =
          closure(
              Set.of(subset.root()), tables, (parent, t) -> followed.test(t) && refers(t, parent));
      Set<String> related = closure(below, tables, this::refers);
      picked = withChildren(picked, followed.and(table -> !related.contains(table)));
    }
    rows.stream().filter(row -> subset.whole().contains(row.table())).forEach(picked::add);
    return withParents(picked).stream()
        .sorted(Comparator.comparing(Row::line))
        .collect(
            Collectors.groupingBy(Row::table, Collectors.mapping(Row::line, Collectors.toList())));
  }

  /** The picked rows that refer to a row which was not picked. */
  List<String> orphans(Map<String, List<String>> picked) {
    Predicate<Row> isPicked =
        row -> picked.getOrDefault(row.table(), List.of()).contains(row.line());
    return rows.stream()
        .filter(isPicked)
        .filter(child -> rows.stream().anyMatch(isPicked.negate().and(p -> refers(child, p))))
        .map(Row::toString)
        .toList();
  }

  private Set<Row> withChildren(Set<Row> start, Predicate<String> followed) {
    return closure(start, rows, (parent, row) -> followed.test(row.table()) && refers(row, parent));
  }

  private Set<Row> withParents(Set<Row> start) {
    return closure(start, rows, this::refers);
  }

  private static <T> Set<T> closure(Set<T> start, List<T> all, BiPredicate<T, T> brings) {
    List<T> found = new ArrayList<>(start);
    for (int i = 0; i < found.size(); i++) {
      for (T other : all) {
        if (brings.test(found.get(i), other) && !found.contains(other)) {
          found.add(other);
        }
      }
    }
    return new HashSet<>(found);
  }

  private boolean refers(String child, String parent) {
    return refsOf(child).stream().anyMatch(ref -> ref.parent().equals(parent));
  }

  private boolean refers(Row child, Row parent) {
    for (Ref ref : refs) {
      if (ref.child().equals(child.table()) && ref.parent().equals(parent.table())) {
        List<Integer> from = ref.from().stream().map(child.values()::get).toList();
        if (!from.contains(null)
            && from.equals(ref.to().stream().map(parent.values()::get).toList())) {
          return true;
        }
      }
    }
    return false;
  }
}
