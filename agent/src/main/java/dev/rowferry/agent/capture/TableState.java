package dev.rowferry.agent.capture;

import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.TableSchema;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was published of one table: an entry for each row, in chunks that each hold a range of key
 * hashes, and some notes. Changes stay within the run until the store saves them.
 */
public final class TableState {
  private final StateStore store;
  private final long id;
  private final String layout;
  private final Map<String, String> notes;
  private long rows;
  private long @Nullable [] lows;

  TableState(StateStore store, long id, String layout, long rows, Map<String, String> notes) {
    this.store = store;
    this.id = id;
    this.layout = layout;
    this.rows = rows;
    this.notes = notes;
  }

  /** Changes when hashes and keys that were made under the old schema mean nothing. */
  static String layout(TableSchema schema) {
    return Fingerprint.of(
        Stream.concat(
                schema.columns().stream().map(column -> column.name() + " " + column.type()),
                schema.key().stream())
            .toList());
  }

  long id() {
    return id;
  }

  String layout() {
    return layout;
  }

  public long rows() {
    return rows;
  }

  /** Small texts that are saved with the entries, such as the place in the source. */
  public Map<String, String> notes() {
    return notes;
  }

  int chunkCount() {
    return lows().length;
  }

  long low(int chunk) {
    return lows()[chunk];
  }

  int chunkOf(long keyHash) {
    int found = Arrays.binarySearch(lows(), keyHash);
    return found >= 0 ? found : -found - 2;
  }

  /** For a hash that is not below the chunk. */
  boolean holds(int chunk, long keyHash) {
    return chunk + 1 == chunkCount() || keyHash < low(chunk + 1);
  }

  void read(int chunk, Entries into) {
    into.clear();
    if (rows == 0) {
      return;
    }
    byte[] bytes = store.readChunk(id, low(chunk));
    int end = bytes.length - Long.BYTES;
    if (end < 0 || Bytes.longAt(bytes, end) != checksum(low(chunk), bytes, end)) {
      throw new DamagedState("a checksum is wrong", null);
    }
    into.read(bytes);
  }

  /** Writes the first entries as the chunk that starts at this hash. */
  void write(long low, Entries entries, int count) {
    Bytes bytes = new Bytes(entries.sizeBytes() / 2);
    entries.write(0, count, bytes);
    bytes.putLong(checksum(low, bytes.array(), bytes.length()));
    store.writeChunk(id, low, bytes.toArray());
  }

  /** Ends a merge, during which the chunks kept the numbers that they had before it. */
  void merged(long addedRows) {
    rows += addedRows;
    lows = null;
  }

  private long checksum(long low, byte[] bytes, int length) {
    return Entries.HASHER.hashBytesToLong(bytes, 0, length) ^ low ^ id;
  }

  private long[] lows() {
    if (lows == null) {
      lows = LongStream.concat(LongStream.of(0), store.chunkLows(id)).distinct().toArray();
    }
    return lows;
  }
}
