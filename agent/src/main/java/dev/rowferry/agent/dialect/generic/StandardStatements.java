package dev.rowferry.agent.dialect.generic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Only what most engines take. Stages are ordinary tables, since no temporary kind is common. */
public class StandardStatements extends Statements {
  private final String quote;
  private final int maxNameBytes;

  /** Takes 0 for names of any length. */
  public StandardStatements(String quote, int maxNameBytes) {
    this.quote = quote.isBlank() ? "\"" : quote;
    this.maxNameBytes = maxNameBytes;
  }

  @Override
  public final String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }

  @Override
  public boolean fitsName(String name) {
    return maxNameBytes == 0 || name.getBytes(UTF_8).length <= maxNameBytes;
  }

  @Override
  public String limit(String select, long rows) {
    return select + " FETCH FIRST " + rows + " ROWS ONLY";
  }

  @Override
  public final int maxValues() {
    return 200;
  }

  @Override
  public final boolean hasTransactionalDdl() {
    return false;
  }

  @Override
  protected final String definition(Column column) {
    return quote(column.name())
        + " "
        + column.nativeType()
        + (column.nullable() ? "" : " NOT NULL");
  }

  @Override
  public List<String> createIndex(CatalogTable table, String name, Index index) {
    return index.columns().stream().map(table::column).anyMatch(StandardStatements::isLarge)
        ? List.of()
        : super.createIndex(table, name, index);
  }

  protected static boolean isLarge(Column column) {
    return column.type().equals(LogicalType.TEXT) || column.type().equals(LogicalType.BINARY);
  }

  @Override
  public final List<String> alterColumn(CatalogTable table, Column from, Column to) {
    String alter = "ALTER TABLE " + table(table.name()) + " ";
    List<String> statements = new ArrayList<>();
    if (!Objects.equals(from.nativeType(), to.nativeType())) {
      statements.add(alter + retype(quote(from.name()), String.valueOf(to.nativeType())));
    }
    if (to.nullable() && !from.nullable()) {
      statements.add(alter + allowNull(quote(from.name())));
    }
    return statements;
  }

  protected String retype(String column, String type) {
    return "ALTER COLUMN " + column + " SET DATA TYPE " + type;
  }

  protected String allowNull(String column) {
    return "ALTER COLUMN " + column + " DROP NOT NULL";
  }

  @Override
  public final boolean hasPrivateStages() {
    return false;
  }

  @Override
  public List<String> createStage(String stage, List<Column> columns, List<Column> key) {
    String create = "CREATE TABLE " + stage + " " + stageColumns(columns);
    return key.isEmpty()
        ? List.of(create)
        : List.of(create, "CREATE INDEX %s_k ON %1$s (%s)".formatted(stage, list("", key)));
  }

  protected final String stageColumns(List<Column> columns) {
    return columns.stream()
        .map(Column::orNull)
        .map(this::definition)
        .collect(joining(", ", "(", ")"));
  }

  @Override
  public final String identical(String left, String right, Column column) {
    return bothNullOr(left, right, equal(left, right, column));
  }

  /** That two values, neither of them NULL, are the same. */
  protected String equal(String left, String right, Column column) {
    return left + " = " + right;
  }

  // An unknown engine's equality may ignore case or spaces, and so hide a change.
  @Override
  protected final String needsUpdate(Move move) {
    return move.condition();
  }

  @Override
  protected String updateJoined(Move move, String on, String where) {
    String staged = " FROM %s s WHERE %s AND %s)".formatted(move.stage(), on, where);
    return move.updated().stream()
        .map(column -> quote(column.name()))
        .map(name -> name + " = (SELECT s." + name + staged)
        .collect(
            joining(
                ", ", "UPDATE " + move.table() + " t SET ", " WHERE EXISTS (SELECT 1" + staged));
  }

  /** A MERGE without the words and the conditions that some engines refuse. */
  protected final String plainMerge(Move move) {
    return "MERGE INTO %s t USING (SELECT * FROM %s s WHERE %s) s ON (%s)%s"
            .formatted(
                move.table(),
                move.stage(),
                move.condition(),
                matches("t", "s", move.key()),
                move.updated().isEmpty()
                    ? ""
                    : " WHEN MATCHED THEN UPDATE SET " + assignments("", move))
        + " WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
            .formatted(list("", move.columns()), list("s.", move.columns()));
  }

  /** For the engines whose MERGE may not update a column that it matches on. */
  protected static Move exceptKey(Move move) {
    List<Column> updated = move.updated().stream().filter(c -> !move.key().contains(c)).toList();
    return new Move(
        move.table(),
        move.stage(),
        move.key(),
        move.columns(),
        updated,
        move.identities(),
        move.condition());
  }

  @Override
  public String deleteJoined(String table, String other, String on) {
    return "DELETE FROM %s t WHERE EXISTS (SELECT 1 FROM %s s WHERE %s)"
        .formatted(table, other, on);
  }

  // There is no standard way, so a change that needs it is refused by the database.
  @Override
  public final List<String> suspendReferences(List<ForeignKey> keys) {
    return List.of();
  }

  @Override
  public final List<String> restoreReferences(List<ForeignKey> keys) {
    return List.of();
  }
}
