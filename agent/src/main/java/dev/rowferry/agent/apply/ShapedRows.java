package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.store.log.BatchCodec;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Staged rows as they were before conversion, put aside in case the server refuses some. */
final class ShapedRows {
  record Row(RowBatch batch, int index) {}

  private final SpillFile file;
  private final List<LogicalType> types;
  private final TreeMap<Long, SpillFile.Block> blocks = new TreeMap<>();
  private @Nullable RowBatch last;
  private long lastNumber;

  ShapedRows(SpillFile file, List<LogicalType> types) {
    this.file = file;
    this.types = types;
  }

  void add(long firstNumber, RowBatch rows) {
    blocks.put(firstNumber, file.append(BatchCodec.encode(rows)));
  }

  Row get(long number) {
    Map.Entry<Long, SpillFile.Block> block = requireNonNull(blocks.floorEntry(number));
    if (last == null || lastNumber != block.getKey()) {
      last = BatchCodec.decode(file.read(block.getValue()), types);
      lastNumber = block.getKey();
    }
    return new Row(last, (int) (number - lastNumber));
  }
}
