package dev.rowferry.agent.read;

import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.List;
import java.util.Map;

/** A job's source, open for one run. One thread uses it at a time. */
public interface SourceSnapshot extends AutoCloseable {
  /** Each table's rows as they are read, with the job's options for it, in the job's order. */
  Map<TableSchema, SourceTable> tables();

  /** References that only the job declares, by child. Masks follow them; no target gets them. */
  default Map<TableName, List<Reference>> undeclaredReferences() {
    return Map.of();
  }

  RowSource rows(TableName table);

  Sessions.Isolation isolation();

  /** The same for the same source whoever logs in, and safe to print. */
  String address();

  /** Harmless if repeated. */
  @Override
  void close();
}
