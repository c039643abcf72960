package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Values;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/**
 * What a target's column does with unusual values. A value that the server refuses needs no entry
 * here; one that it would change without a word does.
 *
 * @param storedTime for a column with seconds, the value that it would hold in place of this one,
 *     which has already been cut to the column's digits
 */
public record Limits(Set<Oddity> holds, LongUnaryOperator storedTime, Check check) {
  /** Values that only some engines have. */
  public enum Oddity {
    ZERO_DATES,
    NUL_CHARACTERS,
    NOT_A_NUMBER,
    INFINITIES,
    /** Trailing spaces that fill a padded column, which gives them back when read. */
    PADDING
  }

  public interface Check {
    Check NONE = (vector, row) -> {};

    /** For floats. */
    Check NO_NEGATIVE_ZERO =
        (floats, row) -> {
          if (floats.getLong(row) == Double.doubleToLongBits(-0.0)) {
            throw new BadValue("is -0, which the column would store as 0");
          }
        };

    /** For text whose length is counted as Java counts it; 0 is no limit. */
    static Check utf16Units(int most) {
      return (texts, row) -> {
        if (most > 0 && texts.length(row) > most && Values.string(texts, row).length() > most) {
          throw new BadValue(
              "is longer than the column's " + most + " UTF-16 units, of which an emoji takes two");
        }
      };
    }

    /** For decimals whose point floats. */
    static Check significantDigits(int most) {
      return (decimals, row) -> {
        if (Values.decimal(decimals, row).stripTrailingZeros().precision() > most) {
          throw new BadValue("would be rounded to " + most + " digits");
        }
      };
    }

    /** Throws {@link BadValue} for a value, not NULL, that the column would change. */
    void check(ColumnVector vector, int row);
  }

  public static Limits holding(Oddity... oddities) {
    return new Limits(Set.of(oddities), LongUnaryOperator.identity(), Check.NONE);
  }

  public Limits and(Check other) {
    return checking(
        (vector, row) -> {
          check.check(vector, row);
          other.check(vector, row);
        });
  }

  public Limits checking(Check other) {
    return new Limits(holds, storedTime, other);
  }
}
