package dev.rowferry.agent.convert;

import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.Limits.Oddity;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Values;

/** Checks that numbers fit the type that their vector has been given. */
final class NumberLimits {
  private NumberLimits() {}

  static void check(ColumnVector numbers, Limits limits) {
    LogicalType type = numbers.type();
    switch (type.kind()) {
      case BOOLEAN -> range(numbers, 0, 1, limits);
      case INTEGER -> {
        long greatest = Long.MAX_VALUE >> (Long.SIZE - type.size());
        range(numbers, ~greatest, greatest, limits);
      }
      case DECIMAL -> {
        if (numbers.isLong()) {
          long greatest = Values.powerOfTen(type.size()) - 1;
          range(numbers, -greatest, greatest, limits);
        } else {
          longDecimals(numbers, limits);
        }
      }
      default -> floats(numbers, limits);
    }
  }

  private static void range(ColumnVector numbers, long least, long greatest, Limits limits) {
    for (int row = 0; row < numbers.size(); row++) {
      long value = numbers.getLong(row);
      if (value >= least && value <= greatest) {
        continue;
      }
      if (value != Values.DECIMAL_NAN || numbers.type().kind() != LogicalType.Kind.DECIMAL) {
        throw Conversion.unfit(row, "is out of the column's range");
      }
      oddity(Oddity.NOT_A_NUMBER, row, limits);
    }
  }

  private static void longDecimals(ColumnVector numbers, Limits limits) {
    for (int row = 0; row < numbers.size(); row++) {
      if (!numbers.isNull(row) && !Values.isFinite(numbers, row)) {
        boolean nan = numbers.array()[numbers.offset(row)] == 'N';
        oddity(nan ? Oddity.NOT_A_NUMBER : Oddity.INFINITIES, row, limits);
      }
    }
  }

  private static void floats(ColumnVector numbers, Limits limits) {
    boolean single = numbers.type().kind() == LogicalType.Kind.FLOAT32;
    for (int row = 0; row < numbers.size(); row++) {
      double value = numbers.getDouble(row);
      if (!Double.isFinite(value)) {
        oddity(Double.isNaN(value) ? Oddity.NOT_A_NUMBER : Oddity.INFINITIES, row, limits);
      } else if (single && (double) (float) value != value) {
        throw Conversion.unfit(row, "has more digits than a 32-bit float keeps");
      }
    }
  }

  private static void oddity(Oddity oddity, int row, Limits limits) {
    if (!limits.holds().contains(oddity)) {
      throw Conversion.unfit(row, oddity == Oddity.NOT_A_NUMBER ? "is NaN" : "is infinite");
    }
  }
}
