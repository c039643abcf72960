package dev.rowferry.agent.plan;

import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;

/**
 * How one table gets from the source into a log.
 *
 * @param source the rows as they are read
 * @param schema the rows as they are published
 * @param partial whether a read is not all of the rows, so that absence never deletes
 */
public record TablePlan(
    SourceTable options, TableSchema source, TableSchema schema, boolean partial) {
  public TableName name() {
    return schema.name();
  }
}
