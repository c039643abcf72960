package dev.rowferry.agent.apply;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Create;
import dev.rowferry.proto.job.Loss;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The statements that make a plan's table on one engine. It needs no connection. */
public final class TableDesign {
  private final TargetPlan plan;
  private final Statements sql;
  private final CatalogTable table;
  private final List<Reference> references = new ArrayList<>();

  private TableDesign(TargetPlan plan, TableName name, Dialect dialect, Set<String> userTypes) {
    this.plan = plan;
    sql = dialect.statements();
    TableSchema schema = plan.schema();
    boolean datesMayBeNull = plan.options().allowLoss().contains(Loss.ZERO_DATES);
    List<Column> columns =
        columns(schema, dialect.types(), userTypes).stream()
            .map(
                c ->
                    datesMayBeNull && isDate(c) && !schema.key().contains(c.name())
                        ? c.orNull()
                        : c)
            .toList();
    table = CatalogTable.plain(name, columns, schema.key());
  }

  /** The designs of plans whose tables have these names, in the same order. */
  public static List<TableDesign> of(
      List<TargetPlan> plans, List<TableName> names, Dialect dialect, Set<String> userTypes) {
    Map<TableName, TableDesign> designs = new LinkedHashMap<>();
    for (int i = 0; i < plans.size(); i++) {
      designs.put(
          plans.get(i).name(), new TableDesign(plans.get(i), names.get(i), dialect, userTypes));
    }
    designs.values().forEach(design -> design.findParents(designs));
    return List.copyOf(designs.values());
  }

  /** Where the job puts a table, before any look at the target. */
  public static TableName name(TargetPlan plan, Statements sql) {
    boolean told = plan.options().schema() != null || plan.options().into() != null;
    return told && sql.hasSchemas() ? plan.schema().name() : sql.place(plan.schema().name());
  }

  static List<Column> columns(TableSchema schema, TypeMappings types, Set<String> userTypes) {
    Iterator<String> declared = types.declare(schema, userTypes).iterator();
    List<Column> columns = new ArrayList<>();
    for (Column column : schema.columns()) {
      String type = declared.next();
      columns.add(new Column(column.name(), types.logical(type), column.nullable(), type));
    }
    return columns;
  }

  private static boolean isDate(Column column) {
    return switch (column.type().kind()) {
      case DATE, TIMESTAMP, INSTANT -> true;
      default -> false;
    };
  }

  private void findParents(Map<TableName, TableDesign> designs) {
    if (plan.options().create() != Create.ALL) {
      return;
    }
    for (Reference reference : plan.schema().references()) {
      TableDesign parent = designs.get(reference.parent());
      if (parent != null && parent.isUnique(reference.parentColumns())) {
        references.add(
            new Reference(reference.columns(), parent.name(), reference.parentColumns()));
      }
    }
  }

  private boolean isUnique(List<String> columns) {
    return Set.copyOf(table.primaryKey()).equals(Set.copyOf(columns))
        || indexes().contains(new Index(columns, true));
  }

  public TableName name() {
    return table.name();
  }

  /** The table as {@link #create} makes it. */
  CatalogTable table() {
    return table;
  }

  /** The whole table with its key, for a script. */
  public String create() {
    return create(table.primaryKey());
  }

  /** The table as it is quickest to load; {@link #addKey} completes it. */
  String createForLoad() {
    return create(sql.addsKeyAfterLoad() ? List.of() : table.primaryKey());
  }

  List<String> addKey() {
    return sql.addsKeyAfterLoad() && !table.primaryKey().isEmpty()
        ? List.of(sql.addKey(name(), table.primaryKey()))
        : List.of();
  }

  private String create(List<String> key) {
    checkNames(table.columns());
    return sql.createTable(name(), table.columns(), key, references);
  }

  void checkNames(List<Column> columns) {
    Stream.concat(Stream.of(name().schema(), name().name()), columns.stream().map(Column::name))
        .filter(word -> word != null && (word.indexOf(0) >= 0 || !sql.fitsName(word)))
        .findFirst()
        .ifPresent(
            word -> {
              throw new InvalidInput(
                  "The target cannot keep the name `" + word + "` of the table " + plan.name(),
                  "Give it a shorter or plainer one with `into` or `rename`");
            });
  }

  private List<Index> indexes() {
    Create create = plan.options().create();
    return create == Create.KEY || create == Create.NEVER
        ? List.of()
        : plan.schema().indexes().stream()
            .map(index -> new Index(index.columns(), index.unique() && create == Create.ALL))
            .distinct()
            .toList();
  }

  /** The indexes that are not among those that the table has. */
  public List<String> addIndexes(List<Index> existing) {
    return indexes().stream()
        .filter(index -> !existing.contains(index))
        .flatMap(
            index ->
                sql
                    .createIndex(
                        table, nameFor(index.unique() ? "uq" : "ix", index.columns()), index)
                    .stream())
        .toList();
  }

  /** The foreign keys that the table lacks, to be run when all tables have their indexes. */
  public List<String> addReferences(List<Reference> existing) {
    return references.stream()
        .filter(reference -> !existing.contains(reference))
        .flatMap(
            reference -> {
              List<String> words = new ArrayList<>(reference.columns());
              words.add(reference.parent().toString());
              return sql.addReference(name(), nameFor("fk", words), reference).stream();
            })
        .toList();
  }

  /** A short name that is the same each time, and that no other table's index has. */
  private String nameFor(String kind, List<String> words) {
    String readable = (name().name() + "_" + words.get(0)).replaceAll("[^A-Za-z0-9_]", "");
    String unique = Fingerprint.of(Fingerprint.of(name()), Fingerprint.of(words));
    return "%s_%.40s_%.8s".formatted(kind, readable, unique);
  }
}
