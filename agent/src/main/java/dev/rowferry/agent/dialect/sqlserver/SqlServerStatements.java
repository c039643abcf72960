package dev.rowferry.agent.dialect.sqlserver;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class SqlServerStatements extends Statements {
  enum Upsert {
    MERGE,
    UPDATE_AND_INSERT
  }

  private static final int MAX_NAME_LENGTH = 128;

  private final Upsert upsert;

  SqlServerStatements(Upsert upsert) {
    this.upsert = upsert;
  }

  @Override
  public String quote(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  @Override
  public boolean fitsName(String name) {
    return name.length() <= MAX_NAME_LENGTH && name.indexOf(0) < 0;
  }

  @Override
  public String limit(String select, long rows) {
    return select.replaceFirst("^SELECT( DISTINCT)? ", "$0TOP (" + rows + ") ");
  }

  @Override
  public List<String> createIndex(CatalogTable table, String name, Index index) {
    List<Column> columns = index.columns().stream().map(table::column).toList();
    if (!isIndexable(columns)) {
      return List.of();
    }
    // A unique index here admits one NULL, where other engines admit any number.
    String filter =
        columns.stream()
            .filter(column -> index.unique() && column.nullable())
            .map(column -> quote(column.name()) + " IS NOT NULL")
            .collect(joining(" AND "));
    String create = super.createIndex(table, name, index).get(0);
    return List.of(filter.isEmpty() ? create : create + " WHERE " + filter);
  }

  private static boolean isIndexable(List<Column> columns) {
    return !columns.isEmpty()
        && columns.stream().map(SqlServerType::of).allMatch(SqlServerType::isIndexable);
  }

  @Override
  public List<String> alterColumn(CatalogTable table, Column from, Column to) {
    // A column that is altered without its collation gets the database's.
    String collation = SqlServerType.of(from).collation();
    return List.of(
        "ALTER TABLE %s ALTER COLUMN %s"
            .formatted(table(table.name()), definition(collated(to, collation))));
  }

  private static Column collated(Column column, @Nullable String collation) {
    SqlServerType type = SqlServerType.of(column);
    return collation == null || !type.isCharacters() || type.collation() != null
        ? column
        : new Column(
            column.name(),
            column.type(),
            column.nullable(),
            column.nativeType() + " COLLATE " + collation);
  }

  @Override
  public String stage(String name) {
    return "#" + name;
  }

  // Left alone, a temporary table's text has tempdb's collation, and cannot be joined.
  @Override
  public List<String> createStage(String stage, List<Column> columns, List<Column> key) {
    String create =
        columns.stream()
            .map(column -> definition(collated(column.orNull(), "database_default")))
            .collect(joining(", ", "CREATE TABLE " + stage + " (", ")"));
    return isIndexable(key)
        ? List.of(
            create, "CREATE CLUSTERED INDEX stage_key ON %s (%s)".formatted(stage, list("", key)))
        : List.of(create);
  }

  @Override
  public String identical(String left, String right, Column column) {
    String equal;
    if (column.type().isText() || column.type().isBinary()) {
      // Equality ignores trailing spaces and zero bytes, and some types have none.
      boolean text = column.type().isText();
      String cast = text ? "CAST(%s AS nvarchar(max))" : "CAST(%s AS varbinary(max))";
      equal =
          "%1$s%3$s = %2$s%3$s AND DATALENGTH(%1$s) = DATALENGTH(%2$s)"
              .formatted(
                  cast.formatted(left),
                  cast.formatted(right),
                  text ? SqlServerTypes.EXACT_COLLATION : "");
    } else if (column.type().kind() == LogicalType.Kind.OFFSET_TIMESTAMP) {
      equal =
          "%s = %s AND DATEPART(tzoffset, %1$s) = DATEPART(tzoffset, %2$s)".formatted(left, right);
    } else {
      equal = left + " = " + right;
    }
    return bothNullOr(left, right, equal);
  }

  @Override
  public List<String> upsert(Move move) {
    return upsert == Upsert.MERGE
        ? keepingIdentities(move, merge(move.into(move.table() + " WITH (HOLDLOCK)")) + ";")
        : super.upsert(move);
  }

  @Override
  protected String updateJoined(Move move, String on, String where) {
    return "UPDATE t SET %s FROM %s t JOIN %s s ON %s WHERE %s"
        .formatted(assignments("", move), move.table(), move.stage(), on, where);
  }

  @Override
  public List<String> insert(Move move) {
    return keepingIdentities(move, insertSelect(move, "") + ";");
  }

  // Only one table of a session may have the setting on. It ends with EXEC, even on an error.
  private static List<String> keepingIdentities(Move move, String statement) {
    if (move.identities().isEmpty()) {
      return List.of(statement);
    }
    String setting = identityInsert(move.table());
    String batch = setting + "ON; " + statement + " " + setting + "OFF";
    return List.of("EXEC (N'" + batch.replace("'", "''") + "')");
  }

  static String identityInsert(String table) {
    return "SET IDENTITY_INSERT " + table + " ";
  }

  @Override
  public String deleteJoined(String table, String other, String on) {
    return "DELETE t FROM %s t WHERE EXISTS (SELECT 1 FROM %s s WHERE %s)"
        .formatted(table, other, on);
  }

  @Override
  public List<String> suspendReferences(List<ForeignKey> keys) {
    return alterEach(keys, "NOCHECK");
  }

  // Without WITH CHECK the key would stay untrusted, and the optimizer would stop using it.
  @Override
  public List<String> restoreReferences(List<ForeignKey> keys) {
    return alterEach(keys, "WITH CHECK CHECK");
  }

  private List<String> alterEach(List<ForeignKey> keys, String how) {
    return keys.stream()
        .map(
            key ->
                "ALTER TABLE %s %s CONSTRAINT %s"
                    .formatted(table(key.child()), how, quote(key.name())))
        .toList();
  }
}
