package dev.rowferry.agent.dialect.snowflake;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.generic.StandardStatements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import java.util.List;

final class SnowflakeStatements extends StandardStatements {
  SnowflakeStatements() {
    super("\"", 255);
  }

  // Standard tables have none.
  @Override
  public List<String> createIndex(CatalogTable table, String name, Index index) {
    return List.of();
  }

  @Override
  public List<String> createStage(String stage, List<Column> columns, List<Column> key) {
    return List.of("CREATE TRANSIENT TABLE " + stage + " " + stageColumns(columns));
  }

  @Override
  public List<String> upsert(Move move) {
    return List.of(plainMerge(move));
  }

  @Override
  protected String updateJoined(Move move, String on, String where) {
    return "UPDATE %s t SET %s FROM %s s WHERE %s AND %s"
        .formatted(move.table(), assignments("", move), move.stage(), on, where);
  }

  @Override
  public boolean checksReferences() {
    return false;
  }
}
