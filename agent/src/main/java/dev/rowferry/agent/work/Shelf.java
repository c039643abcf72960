package dev.rowferry.agent.work;

import dev.rowferry.store.log.BatchCodec;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Batches of one kind, in a file that they share with others: for where there is one to a table,
 * and so too many for any to keep rows in memory as a {@link Spool} does.
 */
public final class Shelf {
  private final SpillFile file;
  private final List<SpillFile.Block> blocks = new ArrayList<>();
  private List<LogicalType> types = List.of();
  private long rows;

  public Shelf(SpillFile file) {
    this.file = file;
  }

  public void add(RowBatch batch) {
    if (batch.size() > 0) {
      types = batch.types();
      blocks.add(file.append(BatchCodec.encode(batch)));
      rows += batch.size();
    }
  }

  public long rows() {
    return rows;
  }

  public void replay(Consumer<RowBatch> sink) {
    blocks.forEach(block -> sink.accept(BatchCodec.decode(file.read(block), types)));
  }
}
