package dev.rowferry.agent.subset;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.plan.Selection;
import dev.rowferry.agent.read.DatabaseSnapshot;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.proto.job.Subset;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves a job's {@code subset} against the source's catalog, or refuses it. */
final class SubsetPlanner implements DatabaseSnapshot.Choice {
  private final Source source;
  private final Subset subset;
  private final List<Catalog.Entry> entries = new ArrayList<>();
  private final List<Link> relations = new ArrayList<>();
  private String ownSchema = "";
  private @Nullable Routes routes;

  SubsetPlanner(Source source) {
    this.source = source;
    subset = requireNonNull(source.subset());
  }

  @Override
  public List<Selection> of(Catalog catalog) throws SQLException {
    ownSchema = catalog.ownSchema();
    entries.addAll(DatabaseSnapshot.entries(catalog, typedNames()));
    List<Link> links = declaredLinks(catalog);
    for (Subset.Relation relation : subset.relations()) {
      relations.add(link(relation, catalog));
    }
    links.addAll(relations);

    Map<TableName, Selection> allowed = allowed();
    links.removeIf(
        link -> !allowed.containsKey(link.child()) || !allowed.containsKey(link.parent()));
    TableName root = one("root", subset.root());
    Set<TableName> whole = all("whole", subset.whole());
    Set<TableName> skipped = all("skip", subset.skip());
    whole.retainAll(allowed.keySet());
    if (!allowed.containsKey(root) || skipped.contains(root)) {
      throw new InvalidInput(
          "The subset's root, " + root + ", is skipped, excluded or a view",
          "Choose a table that the job reads");
    }
    routes = new Routes(root, subset.traverse(), links, whole, skipped);
    checkUnreached(allowed.values(), routes.tables());
    return routes.tables().stream().map(table -> requireNonNull(allowed.get(table))).toList();
  }

  Routes routes() {
    return requireNonNull(routes);
  }

  /** The links that the job adds to the schema's own. */
  List<Link> relations() {
    return relations;
  }

  private List<String> typedNames() {
    List<String> names = new ArrayList<>(subset.whole());
    names.add(subset.root());
    names.addAll(subset.skip());
    subset.relations().forEach(r -> names.addAll(List.of(r.fromTable(), r.toTable())));
    source.tables().forEach(table -> names.add(table.name()));
    return names;
  }

  /** Follows references into schemas that "every table" leaves out, and lists their tables too. */
  private List<Link> declaredLinks(Catalog catalog) throws SQLException {
    List<Link> links = new ArrayList<>();
    List<TableName> fresh = entries.stream().map(Catalog.Entry::name).toList();
    Set<TableName> known = new HashSet<>(fresh);
    while (!fresh.isEmpty()) {
      List<TableName> found = new ArrayList<>();
      for (ForeignKey key : catalog.foreignKeys(fresh)) {
        links.add(new Link(key.child(), key.reference()));
        // A parent is needed even if it cannot be read, which the user is then told.
        if (known.add(key.parent())) {
          found.add(key.parent());
        }
        if (known.add(key.child())
            && catalog.list(key.child().schema()).contains(new Catalog.Entry(key.child(), false))) {
          found.add(key.child());
        }
      }
      found.forEach(table -> entries.add(new Catalog.Entry(table, false)));
      fresh = found;
    }
    return links;
  }

  /** Every table that is not excluded, with the job's options for it. */
  private Map<TableName, Selection> allowed() {
    List<SourceTable> wanted = new ArrayList<>(source.tables());
    wanted.add(SourceTable.named("*"));
    Map<TableName, Selection> allowed = new LinkedHashMap<>();
    select(wanted, source.exclude()).forEach(table -> allowed.put(table.name(), table));
    return allowed;
  }

  private List<Selection> select(List<SourceTable> wanted, List<String> exclude) {
    return Selection.of(new Source(source.connection(), wanted, exclude, null), entries, ownSchema);
  }

  // Shaping may be kept for a table that is out of reach, but a bare name can only mean "add it".
  private static void checkUnreached(Collection<Selection> allowed, List<TableName> reached) {
    for (Selection table : allowed) {
      String typed = table.options().name();
      if (!reached.contains(table.name())
          && !NameMatch.isPattern(typed)
          && table.options().equals(SourceTable.named(typed))) {
        throw new InvalidInput(
            "`tables` lists " + table.name() + ", which the subset does not reach",
            "Beside `subset`, `tables` only shapes: name the table in `subset.whole` to copy it");
      }
    }
  }

  private Set<TableName> all(String key, List<String> typed) {
    Set<TableName> tables = new LinkedHashSet<>();
    for (String name : typed) {
      try {
        select(List.of(SourceTable.named(name)), List.of()).forEach(t -> tables.add(t.name()));
      } catch (InvalidInput e) {
        throw new InvalidInput("In `subset." + key + "`: " + e.problem(), e.remedy());
      }
    }
    return tables;
  }

  private TableName one(String key, String typed) {
    Set<TableName> tables = all(key, List.of(typed));
    if (tables.size() > 1) {
      throw new InvalidInput(
          "In `subset.%s`: `%s` matches %d tables".formatted(key, typed, tables.size()),
          "Name one table");
    }
    return tables.iterator().next();
  }

  private Link link(Subset.Relation relation, Catalog catalog) throws SQLException {
    TableName child = one("relations", relation.fromTable());
    TableName parent = one("relations", relation.toTable());
    Map<TableName, CatalogTable> tables = catalog.describe(List.of(child, parent));
    List<Column> from = columns(child, tables.get(child), relation.fromColumns());
    List<Column> to = columns(parent, tables.get(parent), relation.toColumns());
    for (int i = 0; i < from.size(); i++) {
      LogicalType left = from.get(i).type();
      LogicalType right = to.get(i).type();
      if (family(left) != family(right)) {
        throw new InvalidInput(
            "In `subset.relations`: %s.%s is %s, and %s.%s is %s"
                .formatted(child, from.get(i).name(), left, parent, to.get(i).name(), right),
            "Pair columns that hold the same kind of value");
      }
    }
    return new Link(child, new Reference(names(from), parent, names(to)));
  }

  private static LogicalType.Kind family(LogicalType type) {
    return switch (type.kind()) {
      case INTEGER -> LogicalType.Kind.DECIMAL;
      case CHAR -> LogicalType.Kind.TEXT;
      case FIXED_BINARY -> LogicalType.Kind.BINARY;
      default -> type.kind();
    };
  }

  private static List<Column> columns(
      TableName name, @Nullable CatalogTable table, List<String> typed) {
    List<Column> all = table == null ? List.of() : table.columns();
    return typed.stream()
        .map(
            column ->
                NameMatch.find(column, all, Column::name)
                    .orElseThrow(
                        () ->
                            new InvalidInput(
                                "In `subset.relations`: "
                                    + name
                                    + " has no column `"
                                    + column
                                    + "`",
                                Names.suggest(column, names(all)))))
        .toList();
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
