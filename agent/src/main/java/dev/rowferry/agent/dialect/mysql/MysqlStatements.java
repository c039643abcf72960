package dev.rowferry.agent.dialect.mysql;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.util.List;

final class MysqlStatements extends Statements {
  private static final int MAX_INDEX_BYTES = 3072;

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public boolean fitsName(String name) {
    return name.length() <= 64 && !name.endsWith(" ");
  }

  // A schema is a whole database here, and may well be someone else's.
  @Override
  public TableName place(TableName table) {
    return TableName.of(
        table.schema() == null ? table.name() : table.schema() + "_" + table.name());
  }

  @Override
  public String read(String column, Column type) {
    return type.type().kind() == LogicalType.Kind.INSTANT
        ? "UNIX_TIMESTAMP(" + column + ")"
        : column;
  }

  // MySQL 8.4 finds no value of a TIME column in a prepared IN.
  @Override
  public Sql keyIn(List<Column> key, RowBatch keys, int from, int to) {
    return key.get(0).type().kind() == LogicalType.Kind.DURATION
        ? equalsAny(key, keys, from, to)
        : super.keyIn(key, keys, from, to);
  }

  @Override
  public boolean hasTransactionalDdl() {
    return false;
  }

  @Override
  public List<String> lock(String id) {
    return List.of("DO GET_LOCK(" + lockName(id) + ", 21600)");
  }

  @Override
  public List<String> unlock(String id) {
    return List.of("DO RELEASE_LOCK(" + lockName(id) + ")");
  }

  // Locks are the whole server's, so the name takes in the database.
  private static String lockName(String id) {
    return "CONCAT('rowferry ', LEFT(SHA2(CONCAT(DATABASE(), '" + id + "'), 256), 40))";
  }

  @Override
  public String createTable(
      TableName table, List<Column> columns, List<String> key, List<Reference> references) {
    return super.createTable(table, columns, key, references) + " ENGINE = InnoDB";
  }

  @Override
  public List<String> createIndex(CatalogTable table, String name, Index index) {
    List<Column> columns = index.columns().stream().map(table::column).toList();
    if (!columns.stream().allMatch(MysqlTypes::isIndexable)) {
      return List.of();
    }
    // A unique index on a prefix would refuse rows that differ after it.
    String parts = indexParts(columns);
    boolean unique = index.unique() && parts.equals(list("", columns));
    return List.of(
        "CREATE %sINDEX %s ON %s (%s)"
            .formatted(unique ? "UNIQUE " : "", quote(name), table(table.name()), parts));
  }

  /** The columns, cut to prefixes where they do not fit an index whole. */
  private String indexParts(List<Column> columns) {
    long bytes = columns.stream().mapToLong(MysqlStatements::indexBytes).sum();
    int prefix = MAX_INDEX_BYTES / 4 / columns.size();
    return columns.stream()
        .map(
            column ->
                quote(column.name())
                    + (bytes > MAX_INDEX_BYTES && indexBytes(column) > 4L * prefix
                        ? "(" + Math.min(prefix, 63) + ")"
                        : ""))
        .collect(joining(", "));
  }

  private static long indexBytes(Column column) {
    if (MysqlTypes.isLarge(column)) {
      return MAX_INDEX_BYTES + 1;
    }
    return switch (MysqlTypes.base(column.nativeType())) {
      case "char", "varchar" -> 4L * column.type().size();
      case "binary", "varbinary" -> column.type().size();
      default -> 32;
    };
  }

  @Override
  public List<String> alterColumn(CatalogTable table, Column from, Column to) {
    return List.of("ALTER TABLE " + table(table.name()) + " MODIFY " + definition(to));
  }

  @Override
  public List<String> createStage(String stage, List<Column> columns, List<Column> key) {
    List<Column> indexed = key.stream().filter(MysqlTypes::isIndexable).limit(16).toList();
    return List.of(
        "CREATE TEMPORARY TABLE %s (%s%s) ENGINE = InnoDB"
            .formatted(
                stage,
                columns.stream().map(Column::orNull).map(this::definition).collect(joining(", ")),
                indexed.isEmpty() ? "" : ", KEY (" + indexParts(indexed) + ")"));
  }

  @Override
  public String dropStage(String stage) {
    return "DROP TEMPORARY TABLE " + stage;
  }

  @Override
  public String identical(String left, String right, Column column) {
    if (MysqlTypes.base(column.nativeType()).matches("float|double")) {
      // Only its text tells -0 from 0.
      return "%s <=> %s AND IF(%1$s = 0, CONCAT(%1$s) = CONCAT(%2$s), TRUE)".formatted(left, right);
    }
    return column.type().isText() || column.type().isBinary()
        ? "CAST(" + left + " AS BINARY) <=> CAST(" + right + " AS BINARY)"
        : left + " <=> " + right;
  }

  @Override
  protected String updateJoined(Move move, String on, String where) {
    return "UPDATE %s t JOIN %s s ON %s SET %s WHERE %s"
        .formatted(move.table(), move.stage(), on, assignments("t.", move), where);
  }

  @Override
  public String deleteJoined(String table, String other, String on) {
    return "DELETE t FROM %s t JOIN %s s ON %s".formatted(table, other, on);
  }

  @Override
  public List<String> suspendReferences(List<ForeignKey> keys) {
    return List.of("SET foreign_key_checks = 0");
  }

  @Override
  public List<String> restoreReferences(List<ForeignKey> keys) {
    return List.of("SET foreign_key_checks = 1");
  }
}
