package dev.rowferry.store.log;

import static dev.rowferry.store.log.Malformed.require;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.List;

/** Reads what {@link BatchEncoder} writes, within {@link Limits}, or throws {@link Malformed}. */
final class BatchDecoder {
  private static final String TOO_LARGE =
      "a batch exceeds the limit of " + Limits.BATCH_BYTES + " bytes";

  private final ZstdDecompressCtx zstd;
  private final WireIn in;
  private final int rows;
  private final byte[] plane;
  private long roomBytes = Limits.BATCH_BYTES;

  private BatchDecoder(ZstdDecompressCtx zstd, WireIn in, List<LogicalType> types) {
    this.zstd = zstd;
    this.in = in;
    rows = in.u32(Limits.BATCH_ROWS, "rows in a batch");
    require(rows > 0, "a batch is empty");
    for (LogicalType type : types) {
      roomBytes -= (type.isLong() ? 9L : 5L) * rows;
    }
    require(roomBytes >= 0, TOO_LARGE);
    plane = new byte[rows];
  }

  static RowBatch decode(WireIn in, List<LogicalType> types) {
    try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
      BatchDecoder decoder = new BatchDecoder(zstd, in, types);
      ColumnVector[] columns = new ColumnVector[types.size()];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = decoder.column(types.get(i));
        if (ValueCheck.firstBad(columns[i]) != ValueCheck.NONE) {
          throw new Malformed("column " + (i + 1) + " has a value that is not " + types.get(i));
        }
      }
      return new RowBatch(columns);
    } catch (ZstdException e) {
      throw new Malformed("a column does not decompress");
    }
  }

  private ColumnVector column(LogicalType type) {
    boolean[] nulls = new boolean[rows];
    int count = rows;
    if (in.flag()) {
      section(plane, (rows + 7) / 8);
      count -= unpackNulls(nulls);
    }
    long[] numbers = new long[rows];
    if (count > 0) {
      numbers(numbers, count);
    }
    if (count < rows) {
      spread(numbers, count, nulls);
    }
    if (type.isLong()) {
      return ColumnVector.ofLongs(type, nulls, numbers);
    }
    int[] offsets = offsets(numbers);
    Bytes values = new Bytes(offsets[rows]);
    section(values.array(), offsets[rows]);
    values.setLength(offsets[rows]);
    return ColumnVector.ofBytes(type, nulls, offsets, values);
  }

  private int unpackNulls(boolean[] nulls) {
    int count = 0;
    for (int row = 0; row < nulls.length; row++) {
      int bit = (plane[row >> 3] >> (row & 7)) & 1;
      nulls[row] = bit != 0;
      count += bit;
    }
    return count;
  }

  private void numbers(long[] numbers, int count) {
    boolean steps = in.flag();
    long start = steps ? in.i64() : 0;
    long least = in.i64();
    long unit = in.i64();
    int width = in.u8();
    require(width <= Long.BYTES, "a number is wider than 8 bytes");
    for (int i = 0; i < width; i++) {
      section(plane, count);
      addPlane(numbers, 8 * i, count);
    }
    scale(numbers, count, unit, least);
    if (steps) {
      sum(numbers, count, start);
    }
  }

  private void addPlane(long[] numbers, int shift, int count) {
    for (int i = 0; i < count; i++) {
      numbers[i] |= (plane[i] & 0xffL) << shift;
    }
  }

  private static void scale(long[] numbers, int count, long unit, long least) {
    for (int i = 0; i < count; i++) {
      numbers[i] = numbers[i] * unit + least;
    }
  }

  private static void sum(long[] numbers, int count, long start) {
    long total = start;
    for (int i = 0; i < count; i++) {
      total += numbers[i];
      numbers[i] = total;
    }
  }

  private static void spread(long[] numbers, int count, boolean[] nulls) {
    int next = count;
    for (int row = nulls.length - 1; row >= 0; row--) {
      numbers[row] = nulls[row] ? 0 : numbers[--next];
    }
  }

  private int[] offsets(long[] lengths) {
    int[] offsets = new int[lengths.length + 1];
    long room = roomBytes;
    for (int row = 0; row < lengths.length; row++) {
      long length = lengths[row];
      require(length >= 0 && length <= room, TOO_LARGE);
      room -= length;
      offsets[row + 1] = offsets[row] + (int) length;
    }
    roomBytes = room;
    return offsets;
  }

  private void section(byte[] into, int length) {
    int stored = in.u32(length, "bytes in a section");
    int start = in.skip(stored);
    if (stored == length) {
      System.arraycopy(in.array(), start, into, 0, length);
    } else {
      require(
          zstd.decompressByteArray(into, 0, length, in.array(), start, stored) == length,
          "a column is shorter than it says");
    }
  }
}
