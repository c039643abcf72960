package dev.rowferry.agent.work;

import dev.rowferry.store.log.BatchCodec;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Batches that are put aside, in memory while they are few, and read back in order. */
public final class Spool implements AutoCloseable {
  private static final int MEMORY_BYTES = 8 << 20;

  private final SpillFile file;
  private final List<Supplier<RowBatch>> batches = new ArrayList<>();
  private long heldBytes;

  public Spool(Path folder) {
    file = new SpillFile(folder);
  }

  public void add(RowBatch batch) {
    if (heldBytes + batch.sizeBytes() <= MEMORY_BYTES) {
      heldBytes += batch.sizeBytes();
      batches.add(() -> batch);
    } else {
      List<LogicalType> types = batch.types();
      SpillFile.Block block = file.append(BatchCodec.encode(batch));
      batches.add(() -> BatchCodec.decode(file.read(block), types));
    }
  }

  public boolean isEmpty() {
    return batches.isEmpty();
  }

  public void replay(Consumer<RowBatch> sink) {
    batches.forEach(batch -> sink.accept(batch.get()));
  }

  @Override
  public void close() {
    batches.clear();
    file.close();
  }
}
