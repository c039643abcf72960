package dev.rowferry.agent.dialect.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

final class PostgresStatements extends Statements {
  @Override
  public boolean fitsName(String name) {
    return name.getBytes(UTF_8).length <= 63;
  }

  // The text of money has the server's currency sign and separators.
  @Override
  public String read(String column, Column type) {
    return PostgresTypes.name(type).equals("money") ? column + "::numeric" : column;
  }

  // A list of values that are not constants would be searched from its start for every row.
  @Override
  public Sql keyIn(List<Column> key, RowBatch keys, int from, int to) {
    return valueRows(key, keys, from, to).between("(" + list("", key) + ") IN (VALUES ", ")");
  }

  // A table that is truncated or rewritten after the snapshot began looks empty to it, unless it
  // has been locked. Unlike LOCK, a query can lock every kind of relation.
  @Override
  public List<String> hold(Collection<TableName> tables) {
    return List.of(
        tables.stream()
            .map(table -> "SELECT FROM " + table(table) + " LIMIT 0")
            .collect(joining("; ")));
  }

  @Override
  public boolean addsKeyAfterLoad() {
    return true;
  }

  @Override
  public List<String> createIndex(CatalogTable table, String name, Index index) {
    boolean sortable =
        index.columns().stream()
            .noneMatch(column -> PostgresTypes.name(table.column(column)).equals("json"));
    return sortable ? super.createIndex(table, name, index) : List.of();
  }

  @Override
  public List<String> alterColumn(CatalogTable table, Column from, Column to) {
    String alter = "ALTER TABLE " + table(table.name()) + " ALTER " + quote(from.name());
    List<String> statements = new ArrayList<>();
    if (!Objects.equals(from.nativeType(), to.nativeType())) {
      statements.add(alter + " TYPE " + to.nativeType());
    }
    if (to.nullable() && !from.nullable()) {
      statements.add(alter + " DROP NOT NULL");
    }
    return statements;
  }

  @Override
  public String stage(String name) {
    return "pg_temp." + name;
  }

  @Override
  public List<String> createStage(String stage, List<Column> columns, List<Column> key) {
    return List.of(
        columns.stream()
            .map(Column::orNull)
            .map(this::definition)
            .collect(joining(", ", "CREATE TEMPORARY TABLE " + stage + " (", ")")));
  }

  // Autovacuum never sees a temporary table.
  @Override
  public List<String> staged(String stage, List<Column> key) {
    return key.isEmpty() ? List.of() : List.of("ANALYZE " + stage + " (" + list("", key) + ")");
  }

  @Override
  public String identical(String left, String right, Column column) {
    boolean equalMeansSame =
        column.type().isBinary()
            || column.type().kind() == LogicalType.Kind.UUID
            || (column.type().isLong() && !PostgresTypes.name(column).matches("real|double.*"));
    // As text, because some types have no equality, and others take 1.0 and 1.00 as equal.
    String form = equalMeansSame ? "" : "::text COLLATE \"C\"";
    return "(" + left + form + ") IS NOT DISTINCT FROM (" + right + form + ")";
  }

  @Override
  public List<String> insert(Move move) {
    return List.of(insertSelect(move, "OVERRIDING SYSTEM VALUE "));
  }

  @Override
  public List<String> advanceIdentity(TableName table, Column identity) {
    return List.of(
        """
        SELECT setval(s.sequence, m.top)
        FROM (SELECT pg_get_serial_sequence(%s, %s)::regclass AS sequence) s,
          (SELECT max(%s)::bigint AS top FROM %s) m
        WHERE m.top >= COALESCE(pg_sequence_last_value(s.sequence),
          (SELECT seqstart FROM pg_sequence WHERE seqrelid = s.sequence))
        """
            .formatted(
                literal(table(table)),
                literal(identity.name()),
                quote(identity.name()),
                table(table)));
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  // Only a superuser can turn them off, but their owner can drop them and add them again.
  @Override
  public List<String> suspendReferences(List<ForeignKey> keys) {
    return keys.stream()
        .map(key -> "ALTER TABLE " + table(key.child()) + " DROP CONSTRAINT " + quote(key.name()))
        .toList();
  }

  @Override
  public List<String> restoreReferences(List<ForeignKey> keys) {
    return keys.stream()
        .map(
            key ->
                "ALTER TABLE %s ADD CONSTRAINT %s %s"
                    .formatted(table(key.child()), quote(key.name()), key.definition()))
        .toList();
  }

  @Override
  public List<String> checkDeferred() {
    return List.of("SET CONSTRAINTS ALL IMMEDIATE");
  }
}
