package dev.rowferry.agent.shape.mask;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Utf8;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Permutes a number among those with as many digits that fit the same integer types. So its mask
 * fits every column that it fits itself, and is the same whether it is held as a number or as text.
 */
final class DigitsMasker implements Masker {
  /** The bits at which some engine's integer type ends, signed or not. */
  private static final int[] TYPE_ENDS = {7, 8, 15, 16, 23, 24, 31, 32};

  private static final long[] POSITIVE_BANDS = bands(0);
  private static final long[] NEGATIVE_BANDS = bands(1);
  private static final byte[] PAST_INT64 = digitsOf(BigInteger.ONE.shiftLeft(63));
  private static final byte[] PAST_UINT64 = digitsOf(BigInteger.ONE.shiftLeft(64));

  private final Permutation permutation;
  private final Symbols symbols;
  private final Bytes digits = new Bytes(32);
  private final Bytes number = new Bytes(32);
  private final Bytes maskedNumber = new Bytes(32);

  DigitsMasker(Permutation permutation) {
    this.permutation = permutation;
    symbols = new Symbols(permutation);
  }

  /** The narrowest of the usual integer types that holds this one, and so holds its masks. */
  static LogicalType fitting(LogicalType integer) {
    return LogicalType.integer(
        Arrays.stream(TYPE_ENDS).filter(end -> end + 1 >= integer.size()).findFirst().orElse(63)
            + 1);
  }

  @Override
  public void mask(ColumnVector in, int row, ColumnVector out) {
    switch (in.type().kind()) {
      case INTEGER -> out.addLong(mask(in.getLong(row)));
      case DECIMAL -> {
        number.setLength(0);
        maskedNumber.setLength(0);
        ValueText.write(in, row, number);
        mask(number.array(), 0, number.length(), maskedNumber);
        ValueParser.add(out, maskedNumber.array(), 0, maskedNumber.length());
      }
      default -> {
        mask(in.array(), in.offset(row), in.offset(row + 1), out.nextValue());
        out.endValue();
      }
    }
  }

  private long mask(long value) {
    if (value == 0 || value == Long.MIN_VALUE) {
      return value;
    }
    long[] bands = value > 0 ? POSITIVE_BANDS : NEGATIVE_BANDS;
    int found = Arrays.binarySearch(bands, Math.abs(value));
    int band = found >= 0 ? found : -found - 2;
    long last = band + 1 < bands.length ? bands[band + 1] - 1 : Long.MAX_VALUE;
    long masked =
        bands[band] + permutation.apply(Math.abs(value) - bands[band], last - bands[band] + 1);
    return value > 0 ? masked : -masked;
  }

  private void mask(byte[] text, int start, int end, Bytes out) {
    digits.setLength(0);
    for (int at = start; at < end; at += Utf8.width(text[at])) {
      int digit = digit(Utf8.codePoint(text, at));
      if (digit >= 0) {
        digits.put(digit);
      }
    }
    maskDigits(digits.array(), digits.length());
    for (int at = start, next = 0; at < end; at += Utf8.width(text[at])) {
      int point = Utf8.codePoint(text, at);
      int digit = digit(point);
      Utf8.put(digit < 0 ? point : point - digit + digits.array()[next++], out);
    }
  }

  private static int digit(int point) {
    return point >= 0x80 ? Character.digit(point, 10) : point <= '9' ? point - '0' : -1;
  }

  private void maskDigits(byte[] values, int end) {
    int start = 0;
    while (start < end && values[start] == 0) {
      start++;
    }
    int range = range(values, start, end);
    if (range == 0) {
      long value = 0;
      for (int at = start; at < end; at++) {
        value = value * 10 + values[at];
      }
      value = mask(value);
      for (int at = end - 1; at >= start; at--, value /= 10) {
        values[at] = (byte) (value % 10);
      }
      return;
    }
    do {
      symbols.reset(end - start);
      for (int at = start; at < end; at++) {
        symbols.add(values[at], 10);
      }
      symbols.permute();
      for (int at = start; at < end; at++) {
        values[at] = (byte) symbols.get(at - start);
      }
    } while (values[start] == 0 || range(values, start, end) != range);
  }

  /** 0 for a number that fits 63 bits, 1 for one that fits 64, and 2 for any other. */
  private static int range(byte[] values, int start, int end) {
    return below(values, start, end, PAST_INT64)
        ? 0
        : below(values, start, end, PAST_UINT64) ? 1 : 2;
  }

  private static boolean below(byte[] values, int start, int end, byte[] bound) {
    return end - start == bound.length
        ? Arrays.compare(values, start, end, bound, 0, bound.length) < 0
        : end - start < bound.length;
  }

  private static byte[] digitsOf(BigInteger number) {
    byte[] values = number.toString().getBytes(ISO_8859_1);
    for (int i = 0; i < values.length; i++) {
      values[i] = (byte) (values[i] - '0');
    }
    return values;
  }

  /** Where each band starts. A signed type reaches one further below zero than above. */
  private static long[] bands(int further) {
    return LongStream.concat(
            IntStream.rangeClosed(0, LogicalType.LONG_DECIMAL_DIGITS).mapToLong(Values::powerOfTen),
            Arrays.stream(TYPE_ENDS).mapToLong(bits -> (1L << bits) + further))
        .sorted()
        .toArray();
  }
}
