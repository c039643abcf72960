package dev.rowferry.agent.capture;

import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;

/** Encodes and hashes the keys and the rows of one batch at a time. */
final class RowHasher {
  private final Bytes keys = new Bytes(256);
  private final Bytes row = new Bytes(256);
  private int[] offsets = new int[1];
  private long[] keyHashes = {};

  /** The key columns must have no NULL. */
  void encodeKeys(RowBatch batch, int[] key) {
    int size = batch.size();
    if (keyHashes.length < size) {
      keyHashes = new long[size];
      offsets = new int[size + 1];
    }
    keys.setLength(0);
    for (int i = 0; i < size; i++) {
      Keys.encode(batch, key, i, keys);
      offsets[i + 1] = keys.length();
      keyHashes[i] = Entries.hash(keys.array(), offsets[i], offsets[i + 1] - offsets[i]);
    }
  }

  long keyHash(int index) {
    return keyHashes[index];
  }

  /** Adds an entry for a key of the batch that was last encoded. */
  void addTo(EntrySorter sorter, int index, long rowHash, long stamp, long number) {
    int length = offsets[index + 1] - offsets[index];
    sorter.add(keyHashes[index], keys.array(), offsets[index], length, rowHash, stamp, number);
  }

  long[] hashRows(RowBatch batch) {
    long[] hashes = new long[batch.size()];
    for (int i = 0; i < hashes.length; i++) {
      hashes[i] = hashRow(batch, i);
    }
    return hashes;
  }

  // Each value is tagged and has its length, so that no two rows are the same bytes.
  private long hashRow(RowBatch batch, int index) {
    row.setLength(0);
    for (int i = 0; i < batch.width(); i++) {
      ColumnVector column = batch.column(i);
      if (column.isNull(index)) {
        row.put(0);
      } else if (column.isLong()) {
        row.put(1);
        row.putLong(column.getLong(index));
      } else {
        row.put(1);
        row.putInt(column.length(index));
        row.put(column.array(), column.offset(index), column.length(index));
      }
    }
    return Entries.HASHER.hashBytesToLong(row.array(), 0, row.length());
  }
}
