package dev.rowferry.agent.subset;

import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.store.log.BatchCodec;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Batches of one kind, in a file that they share with others. A subset has one for each table and
 * each step, too many for any to keep rows in memory.
 */
final class Shelf {
  private final SpillFile file;
  private final List<LogicalType> types;
  private final List<SpillFile.Block> blocks = new ArrayList<>();
  private long rows;

  Shelf(SpillFile file, List<LogicalType> types) {
    this.file = file;
    this.types = types;
  }

  void add(RowBatch batch) {
    if (batch.size() > 0) {
      blocks.add(file.append(BatchCodec.encode(batch)));
      rows += batch.size();
    }
  }

  long rows() {
    return rows;
  }

  void replay(Consumer<RowBatch> sink) {
    blocks.forEach(block -> sink.accept(BatchCodec.decode(file.read(block), types)));
  }
}
