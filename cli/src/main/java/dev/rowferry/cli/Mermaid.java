package dev.rowferry.cli;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.connect.Explorer.Found;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Tables and their references as a Mermaid flowchart, with an arrow from child to parent. */
final class Mermaid {
  private Mermaid() {}

  static void print(List<Found> tables, PrintWriter out) {
    Map<TableName, String> nodes = new LinkedHashMap<>();
    Function<TableName, String> node =
        table -> {
          nodes.putIfAbsent(table, "t" + nodes.size());
          return requireNonNull(nodes.get(table));
        };
    List<String> arrows = new ArrayList<>();
    for (Found found : tables) {
      if (found.view()) {
        continue;
      }
      String child = node.apply(found.table().name());
      for (Reference reference : found.references()) {
        String columns = label(String.join(", ", reference.columns()));
        arrows.add("  %s -->|%s| %s".formatted(child, columns, node.apply(reference.parent())));
      }
    }
    out.println("flowchart BT");
    nodes.forEach((table, id) -> out.println("  " + id + "[" + label(table.toString()) + "]"));
    arrows.forEach(out::println);
  }

  /** A label may hold HTML and Markdown, so all but plain characters are written as codes. */
  private static String label(String text) {
    return text.codePoints()
        .mapToObj(
            c ->
                Character.isLetterOrDigit(c) || "_., ".indexOf(c) >= 0
                    ? Character.toString(c)
                    : "#" + c + ";")
        .collect(Collectors.joining("", "\"", "\""));
  }
}
