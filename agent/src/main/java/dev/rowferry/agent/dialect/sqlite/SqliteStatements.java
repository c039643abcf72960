package dev.rowferry.agent.dialect.sqlite;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

final class SqliteStatements extends Statements {
  @Override
  public boolean fitsName(String name) {
    return name.indexOf(0) < 0;
  }

  @Override
  public boolean hasSchemas() {
    return false;
  }

  @Override
  public TableName place(TableName table) {
    return TableName.of(
        table.schema() == null || table.schema().equals(SqliteCatalog.SCHEMA)
            ? table.name()
            : table.schema() + "_" + table.name());
  }

  // Expressions may be 1,000 deep, and each OR is a level.
  @Override
  public int maxValues() {
    return 900;
  }

  // Times are text, in any of several spellings. Zero dates have no julianday and one spelling.
  @Override
  public Sql keyIn(List<Column> key, RowBatch keys, int from, int to) {
    if (key.stream().noneMatch(SqliteStatements::hasSpellings)) {
      return super.keyIn(key, keys, from, to);
    }
    Sql.Builder sql = Sql.builder();
    sql.add(comparable(key, i -> quote(key.get(i).name()), "(", ") IN "));
    sql.add(comparable(key, i -> "column" + (i + 1), "(SELECT ", " FROM (VALUES "));
    return sql.add(valueRows(key, keys, from, to)).add("))").build();
  }

  private static boolean hasSpellings(Column column) {
    return switch (column.type().kind()) {
      case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP, TIME -> true;
      default -> false;
    };
  }

  private static String comparable(
      List<Column> key, IntFunction<String> name, String before, String after) {
    return IntStream.range(0, key.size())
        .mapToObj(
            i ->
                hasSpellings(key.get(i))
                    ? "coalesce(julianday(%s), %1$s)".formatted(name.apply(i))
                    : name.apply(i))
        .collect(joining(", ", before, after));
  }

  @Override
  public String createTable(
      TableName table, List<Column> columns, List<String> key, List<Reference> references) {
    String plain = super.createTable(table, columns, key, references);
    return references.stream()
        .map(reference -> ",\n  " + foreignKey(reference))
        .collect(joining("", plain.substring(0, plain.lastIndexOf('\n')), "\n)"));
  }

  @Override
  protected String definition(Column column) {
    String type = Objects.requireNonNull(column.nativeType());
    return quote(column.name())
        + (type.startsWith(StoredClasses.UNTYPED) ? "" : " " + type)
        + (column.nullable() ? "" : " NOT NULL");
  }

  @Override
  public List<String> addReference(TableName table, String name, Reference reference) {
    return List.of();
  }

  /** Only lets it be NULL: see {@link SqliteAlterations} for its type. */
  @Override
  public List<String> alterColumn(CatalogTable table, Column from, Column to) {
    return List.of(
        "ALTER TABLE %s ALTER COLUMN %s DROP NOT NULL"
            .formatted(table(table.name()), quote(from.name())));
  }

  @Override
  public List<String> createStage(String stage, List<Column> columns, List<Column> key) {
    String create =
        columns.stream()
            .map(column -> definition(column.orNull()))
            .collect(joining(", ", "CREATE TEMP TABLE " + stage + " (", ")"));
    return key.isEmpty()
        ? List.of(create)
        : List.of(create, "CREATE INDEX %s_key ON %1$s (%s)".formatted(stage, list("", key)));
  }

  @Override
  public List<String> staged(String stage, List<Column> key) {
    return List.of("ANALYZE temp." + stage);
  }

  @Override
  public String identical(String left, String right, Column column) {
    return left + " IS " + right + " COLLATE BINARY";
  }

  // A constraint may be declared ON CONFLICT IGNORE or REPLACE, and both lose rows in silence.
  @Override
  public String insertInto() {
    return "INSERT OR ABORT INTO";
  }

  @Override
  protected String updateJoined(Move move, String on, String where) {
    return super.updateJoined(move, on, where).replaceFirst("UPDATE", "UPDATE OR ABORT");
  }

  @Override
  public boolean checksReferences() {
    return false;
  }

  @Override
  public List<String> suspendReferences(List<ForeignKey> keys) {
    return List.of();
  }

  @Override
  public List<String> restoreReferences(List<ForeignKey> keys) {
    return List.of();
  }
}
