package dev.rowferry.agent.dialect.teradata;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.generic.StandardStatements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.util.List;

final class TeradataStatements extends StandardStatements {
  TeradataStatements() {
    super("\"", 128);
  }

  // A schema is a whole database here, with space that a DBA grants.
  @Override
  public TableName place(TableName table) {
    return TableName.of(table.toString());
  }

  @Override
  public String limit(String select, long rows) {
    return select.replaceFirst("^SELECT ", "SELECT TOP " + rows + " ");
  }

  // A SET table drops repeated rows. Without a key, the first column would be the primary index.
  @Override
  public String createTable(
      TableName table, List<Column> columns, List<String> key, List<Reference> references) {
    return super.createTable(table, columns, key, references)
            .replaceFirst("CREATE TABLE", "CREATE MULTISET TABLE")
        + (key.isEmpty() ? " NO PRIMARY INDEX" : "");
  }

  @Override
  public List<String> createIndex(CatalogTable table, String name, Index index) {
    return super.createIndex(table, name, index).isEmpty()
        ? List.of()
        : List.of(
            "CREATE %sINDEX %s (%s) ON %s"
                .formatted(
                    index.unique() ? "UNIQUE " : "",
                    quote(name),
                    names(index.columns()),
                    table(table.name())));
  }

  @Override
  protected String retype(String column, String type) {
    return "ADD " + column + " " + type;
  }

  @Override
  protected String allowNull(String column) {
    return "ADD " + column + " NULL";
  }

  @Override
  public List<String> createStage(String stage, List<Column> columns, List<Column> key) {
    return List.of(
        "CREATE MULTISET TABLE %s %s %s"
            .formatted(
                stage,
                stageColumns(columns),
                key.isEmpty() ? "NO PRIMARY INDEX" : "PRIMARY INDEX (" + list("", key) + ")"));
  }

  @Override
  public List<String> upsert(Move move) {
    return List.of(plainMerge(exceptKey(move)));
  }

  @Override
  protected String updateJoined(Move move, String on, String where) {
    return "UPDATE t FROM %s t, %s s SET %s WHERE %s AND %s"
        .formatted(move.table(), move.stage(), assignments("", move), on, where);
  }
}
