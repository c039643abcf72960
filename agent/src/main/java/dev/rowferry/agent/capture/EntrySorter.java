package dev.rowferry.agent.capture;

import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.store.row.Bytes;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Sorts any number of entries in bounded memory. They are dealt into partitions by the leading bits
 * of their hashes, and a partition too large to sort in memory is dealt again by the next bits.
 */
final class EntrySorter implements AutoCloseable {
  private static final int BITS = 6;
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int SORT_BYTES = 6 << 20;

  private static final class Partition {
    final Entries buffer = new Entries();
    final List<SpillFile.Block> blocks = new ArrayList<>();
    long spilledBytes;
  }

  private final Path scratch;
  private final int commonBits;
  private final SpillFile file;
  private final Bytes block = new Bytes(0);
  private final Partition[] partitions = new Partition[1 << BITS];

  EntrySorter(Path scratch) {
    this(scratch, 0);
  }

  private EntrySorter(Path scratch, int commonBits) {
    this.scratch = scratch;
    this.commonBits = commonBits;
    file = new SpillFile(scratch);
    Arrays.setAll(partitions, i -> new Partition());
  }

  void add(
      long keyHash, byte[] key, int offset, int length, long rowHash, long stamp, long number) {
    Partition partition =
        partitions[(int) (keyHash >>> (63 - commonBits - BITS)) & ((1 << BITS) - 1)];
    partition.buffer.add(keyHash, key, offset, length, rowHash, stamp, number);
    if (partition.buffer.sizeBytes() >= BUFFER_BYTES) {
      spill(partition);
    }
  }

  private void spill(Partition partition) {
    block.setLength(0);
    partition.buffer.write(0, partition.buffer.size(), block);
    partition.blocks.add(file.append(ByteBuffer.wrap(block.array(), 0, block.length())));
    partition.spilledBytes += partition.buffer.sizeBytes();
    partition.buffer.clear();
  }

  /** Hands on all entries, in sorted runs that follow each other. No key is in two runs. */
  void drain(Consumer<Entries> runs) {
    Entries loaded = new Entries();
    for (Partition partition : partitions) {
      if (partition.blocks.isEmpty()) {
        runs.accept(partition.buffer.sorted(commonBits + BITS));
        continue;
      }
      spill(partition);
      if (partition.spilledBytes > SORT_BYTES && commonBits + 2 * BITS <= 63) {
        dealAgain(partition, runs);
      } else {
        loaded.clear();
        partition.blocks.forEach(spilled -> loaded.read(file.read(spilled)));
        runs.accept(loaded.sorted(commonBits + BITS));
      }
    }
  }

  private void dealAgain(Partition partition, Consumer<Entries> runs) {
    try (EntrySorter finer = new EntrySorter(scratch, commonBits + BITS)) {
      Entries some = new Entries();
      for (SpillFile.Block spilled : partition.blocks) {
        some.clear();
        some.read(file.read(spilled));
        for (int i = 0; i < some.size(); i++) {
          finer.add(
              some.keyHash(i),
              some.keys(),
              some.keyOffset(i),
              some.keyLength(i),
              some.rowHash(i),
              some.stamp(i),
              some.number(i));
        }
      }
      finer.drain(runs);
    }
  }

  @Override
  public void close() {
    file.close();
  }
}
