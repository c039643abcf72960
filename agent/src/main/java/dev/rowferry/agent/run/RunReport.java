package dev.rowferry.agent.run;

import dev.rowferry.agent.work.Rejected;
import dev.rowferry.store.row.TableName;
import java.util.List;

/**
 * What a run captured or, for a writer, what it applied.
 *
 * @param sequence of the feed's last log, or for a writer the last that it applied; 0 if none
 * @param changed whether a log was published or applied
 * @param bytes of the changed rows and deleted keys, before compression
 */
public record RunReport(
    long sequence, boolean changed, List<TableCount> tables, long bytes, List<Rejected> rejected) {
  public RunReport(long sequence, boolean changed, List<TableCount> tables) {
    this(sequence, changed, tables, 0, List.of());
  }

  public long rejectedRows() {
    return rejected.stream().mapToLong(Rejected::rows).sum();
  }

  public record TableCount(TableName table, long upserted, long deleted) {}

  public long upserted() {
    return tables.stream().mapToLong(TableCount::upserted).sum();
  }

  public long deleted() {
    return tables.stream().mapToLong(TableCount::deleted).sum();
  }
}
