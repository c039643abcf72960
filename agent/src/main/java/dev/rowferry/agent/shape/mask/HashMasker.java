package dev.rowferry.agent.shape.mask;

import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.ValueText;

/** Replaces a value with its 128-bit keyed hash, or with as much of that as the column holds. */
final class HashMasker implements Masker {
  static final int BYTES = 16;

  private static final int[] UUID_GROUP_ENDS = {4, 6, 8, 10, 16};

  private final SipHash high;
  private final SipHash low;
  private final Bytes hash = new Bytes(BYTES);

  HashMasker(SipHash high, SipHash low) {
    this.high = high;
    this.low = low;
  }

  @Override
  public void mask(ColumnVector in, int row, ColumnVector out) {
    hash.setLength(0);
    hash.putLong(high.hash(in.array(), in.offset(row), in.offset(row + 1)));
    hash.putLong(low.hash(in.array(), in.offset(row), in.offset(row + 1)));
    Bytes masked = out.nextValue();
    int first = masked.length();
    if (out.type().isBinary()) {
      masked.put(hash.array(), 0, out.type().size());
    } else if (out.type().kind() == Kind.UUID) {
      int start = 0;
      for (int end : UUID_GROUP_ENDS) {
        if (start > 0) {
          masked.put('-');
        }
        ValueText.hex(hash.array(), start, end - start, masked);
        start = end;
      }
    } else {
      ValueText.hex(hash.array(), 0, BYTES, masked);
      masked.setLength(first + out.type().size());
    }
    out.endValue();
  }
}
