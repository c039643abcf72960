package dev.rowferry.agent.plan;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.shape.Shapes;
import dev.rowferry.agent.shape.document.Unfolding;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a job's tables, and what the source says of them, into plans. It reads nothing. */
public final class SourcePlanner {
  private SourcePlanner() {}

  /**
   * The rows of a table or of a query, with their key.
   *
   * @param table the source's table of the selection's name, if it has one
   */
  public static TableSchema describe(
      Selection selection,
      String engine,
      List<Column> columns,
      @Nullable CatalogTable table,
      List<Reference> references) {
    List<String> names = columns.stream().map(Column::name).toList();
    for (String name : names) {
      if (name.isEmpty() || names.indexOf(name) != names.lastIndexOf(name)) {
        throw new InvalidInput(
            "The query of %s has %s"
                .formatted(
                    selection.name(),
                    name.isEmpty() ? "a column with no name" : "two columns named " + name),
            "Give each column a name of its own with AS");
      }
    }
    List<String> key = key(selection, names, table);
    boolean declared = table != null && table.primaryKey().equals(key);
    boolean whole = selection.options().query() == null;
    List<Index> indexes = new ArrayList<>();
    if (table != null) {
      if (!declared && !table.primaryKey().isEmpty()) {
        indexes.add(new Index(table.primaryKey(), true));
      }
      indexes.addAll(table.indexes());
    }
    return new TableSchema(
        selection.name(),
        engine,
        columns.stream().map(c -> key.contains(c.name()) ? asKey(c, table, key) : c).toList(),
        key,
        indexes.stream()
            .filter(index -> names.containsAll(index.columns()) && !index.columns().equals(key))
            .map(index -> new Index(index.columns(), whole && index.unique()))
            .distinct()
            .toList(),
        references.stream().filter(r -> names.containsAll(r.columns())).toList());
  }

  // Under its own collation, a column that the source does not hold unique may have merging keys.
  private static Column asKey(Column column, @Nullable CatalogTable table, List<String> key) {
    boolean enforced =
        table != null
            && (table.primaryKey().equals(key) || table.indexes().contains(new Index(key, true)));
    return enforced || !column.type().isText()
        ? column.notNull()
        : new Column(column.name(), column.type(), false, null);
  }

  private static List<String> key(
      Selection selection, List<String> columns, @Nullable CatalogTable table) {
    // The key of a table with documents may name their fields, which are not yet known.
    List<String> chosen =
        selection.options().document() == null ? selection.options().key() : List.of();
    if (!chosen.isEmpty()) {
      return chosen.stream()
          .map(
              typed ->
                  NameMatch.find(typed, columns, name -> name)
                      .orElseThrow(
                          () ->
                              new InvalidInput(
                                  "The `key` of %s names `%s`, which is not one of its columns"
                                      .formatted(selection.name(), typed),
                                  Names.suggest(typed, columns))))
          .distinct()
          .toList();
    }
    return table == null ? List.of() : declaredKey(table, columns);
  }

  /** The primary key, else a unique index without NULLs, of those that have only these columns. */
  static List<String> declaredKey(CatalogTable table, List<String> columns) {
    Stream<List<String>> unique =
        table.indexes().stream()
            .filter(Index::unique)
            .map(Index::columns)
            .filter(index -> index.stream().noneMatch(name -> table.column(name).nullable()))
            .sorted(Comparator.comparingInt(List::size));
    return Stream.concat(Stream.of(table.primaryKey()), unique)
        .filter(key -> !key.isEmpty() && columns.containsAll(key))
        .findFirst()
        .orElse(List.of());
  }

  /** The plans of all of a job's tables, whose rows are read as these schemas say. */
  public static List<TablePlan> plan(
      Map<TableSchema, SourceTable> tables,
      Predicate<TableName> usesRunParameters,
      Map<TableName, Unfolding> documents,
      Shapes masking) {
    Iterator<Shape> shapes = shapes(tables, documents, masking).iterator();
    List<TablePlan> plans = new ArrayList<>();
    tables.forEach(
        (source, options) -> {
          Shape shape = shapes.next();
          boolean partial =
              !options.deletes()
                  || options.changes() != null
                  || usesRunParameters.test(source.name());
          if (partial && shape.output().key().isEmpty()) {
            throw new InvalidInput(
                "The table " + source.name() + " has no key, so its rows cannot be kept as they go",
                "Name its `key`: run parameters, `changes` and `deletes: false` all need one");
          }
          plans.add(new TablePlan(options, source, documents.get(source.name()), shape, partial));
        });
    return plans;
  }

  private static List<Shape> shapes(
      Map<TableSchema, SourceTable> tables, Map<TableName, Unfolding> documents, Shapes shapes) {
    tables.forEach(
        (source, options) -> {
          Unfolding unfolding = documents.get(source.name());
          TableSchema input = unfolding == null ? source : unfolding.output();
          if (options.join().isEmpty()) {
            shapes.add(input, options.shaping());
          } else {
            shapes.addJoined(input, options.shaping());
          }
        });
    return shapes.compile();
  }
}
