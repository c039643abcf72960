package dev.rowferry.agent.copy;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;

/**
 * Batches in a local file, uncompressed for speed. Each is its length, its CRC-32C, its change, its
 * row count and then its columns.
 */
public final class BatchFile implements AutoCloseable {
  private static final int FRAME_BYTES = 2 * Integer.BYTES;
  private static final int NULL_LENGTH = -1;

  private final Path path;
  private final FileChannel channel;
  private final List<LogicalType> types;
  private final List<LogicalType> keyTypes;
  private final long start;
  private final Bytes buffer = new Bytes(0);
  private long end;
  private long rowCount;

  /** A batch of rows, or of deleted keys. */
  record Entry(Change change, RowBatch rows) {}

  /** The file is cut short, or its bytes have changed. */
  static final class Damaged extends Failure {
    Damaged(Path path) {
      super("The file " + path + " is damaged", "Run the job again, which rebuilds it");
    }
  }

  /** The batches from the channel's position on. */
  BatchFile(Path path, FileChannel channel, List<LogicalType> types, List<LogicalType> keyTypes)
      throws IOException {
    this.path = path;
    this.channel = channel;
    this.types = types;
    this.keyTypes = keyTypes;
    start = channel.position();
    end = channel.size();
  }

  /** A file in this folder that is gone once it is closed, or the process ends. */
  public static BatchFile temporary(Path folder, List<LogicalType> types) {
    return temporary(folder, types, List.of());
  }

  static BatchFile temporary(Path folder, List<LogicalType> types, List<LogicalType> keyTypes) {
    try {
      Path path = Files.createTempFile(Files.createDirectories(folder), "rows", ".tmp");
      return new BatchFile(
          path,
          FileChannel.open(
              path,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE),
          types,
          keyTypes);
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  static Failure failure(Path path, IOException cause) {
    return new Failure(
        "Cannot keep rows in " + path,
        "Check the free space and the rights of the home folder",
        cause.toString(),
        cause);
  }

  long sizeBytes() {
    return end - start;
  }

  /** The rows added since it was opened. */
  long rowCount() {
    return rowCount;
  }

  public void add(Change change, RowBatch rows) {
    if (rows.size() == 0) {
      return;
    }
    buffer.setLength(0);
    buffer.reserve(Math.toIntExact(rows.sizeBytes() + 2 * FRAME_BYTES));
    buffer.setLength(FRAME_BYTES);
    buffer.put(change == Change.DELETE ? 1 : 0);
    buffer.putInt(rows.size());
    for (int i = 0; i < rows.width(); i++) {
      write(rows.column(i));
    }
    ByteBuffer frame = ByteBuffer.wrap(buffer.array(), 0, buffer.length());
    frame
        .putInt(0, buffer.length() - FRAME_BYTES)
        .putInt(Integer.BYTES, checksum(frame.duplicate().position(FRAME_BYTES)));
    try {
      while (frame.hasRemaining()) {
        end += channel.write(frame, end);
      }
    } catch (IOException e) {
      throw failure(path, e);
    }
    rowCount += rows.size();
  }

  private void write(ColumnVector column) {
    int size = column.size();
    if (column.isLong()) {
      for (int row = 0; row < size; row++) {
        buffer.put(column.isNull(row) ? 1 : 0);
        buffer.putLong(column.getLong(row));
      }
    } else {
      for (int row = 0; row < size; row++) {
        buffer.putInt(column.isNull(row) ? NULL_LENGTH : column.length(row));
      }
      buffer.put(column.array(), 0, column.offset(size));
    }
  }

  /** The batches of a file that has no deleted keys. */
  public Iterator<RowBatch> rows() {
    return rows(UnaryOperator.identity());
  }

  Iterator<RowBatch> rows(UnaryOperator<RowBatch> mapping) {
    Iterator<Entry> entries = entries().iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return entries.hasNext();
      }

      @Override
      public RowBatch next() {
        return mapping.apply(entries.next().rows());
      }
    };
  }

  Iterable<Entry> entries() {
    return () ->
        new Iterator<>() {
          private long at = start;

          @Override
          public boolean hasNext() {
            return at < end;
          }

          @Override
          public Entry next() {
            ByteBuffer frame = read(at, FRAME_BYTES);
            ByteBuffer body = read(at + FRAME_BYTES, frame.getInt());
            if (checksum(body.duplicate()) != frame.getInt() || body.limit() == 0) {
              throw new Damaged(path);
            }
            at += FRAME_BYTES + body.limit();
            return decode(body);
          }
        };
  }

  private ByteBuffer read(long position, int length) {
    if (length < 0 || length > end - position) {
      throw new Damaged(path);
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    try {
      while (bytes.hasRemaining()) {
        if (channel.read(bytes, position + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(path, e);
    }
    return bytes.flip();
  }

  private Entry decode(ByteBuffer body) {
    Change change = body.get() == 0 ? Change.UPSERT : Change.DELETE;
    int size = body.getInt();
    List<LogicalType> held = change == Change.UPSERT ? types : keyTypes;
    ColumnVector[] columns = new ColumnVector[held.size()];
    Arrays.setAll(
        columns,
        i ->
            held.get(i).isLong() ? longs(held.get(i), size, body) : bytes(held.get(i), size, body));
    return new Entry(change, new RowBatch(columns));
  }

  private static ColumnVector longs(LogicalType type, int size, ByteBuffer body) {
    boolean[] nulls = new boolean[size];
    long[] values = new long[size];
    for (int row = 0; row < size; row++) {
      nulls[row] = body.get() != 0;
      values[row] = body.getLong();
    }
    return ColumnVector.ofLongs(type, nulls, values);
  }

  private static ColumnVector bytes(LogicalType type, int size, ByteBuffer body) {
    boolean[] nulls = new boolean[size];
    int[] offsets = new int[size + 1];
    for (int row = 0; row < size; row++) {
      int length = body.getInt();
      nulls[row] = length == NULL_LENGTH;
      offsets[row + 1] = offsets[row] + Math.max(0, length);
    }
    Bytes values = new Bytes(offsets[size]);
    body.get(values.array(), 0, offsets[size]);
    values.setLength(offsets[size]);
    return ColumnVector.ofBytes(type, nulls, offsets, values);
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(path, e);
    }
  }
}
