package dev.rowferry.proto.job;

import dev.rowferry.proto.failure.InvalidInput;
import java.math.BigDecimal;

/** A number of rows, given outright or as a share of the whole. */
public sealed interface Amount {
  /** The number of rows that this stands for, out of {@code total}. A share rounds down. */
  long of(long total);

  /** Reads {@code 100} or {@code 5%}. */
  static Amount parse(String text) {
    String trimmed = text.strip();
    if (trimmed.matches("[0-9]{1,18}")) {
      return new Count(Long.parseLong(trimmed));
    }
    if (trimmed.matches("[0-9]{1,3}(\\.[0-9]{1,9})? ?%")) {
      BigDecimal percent = new BigDecimal(trimmed.replace("%", "").strip());
      if (percent.compareTo(BigDecimal.valueOf(100)) <= 0) {
        return new Percentage(percent);
      }
    }
    throw new InvalidInput(
        "`" + text + "` is not an amount", "Give a count such as 100, or a share from 0% to 100%");
  }

  record Count(long rows) implements Amount {
    @Override
    public long of(long total) {
      return rows;
    }

    @Override
    public String toString() {
      return Long.toString(rows);
    }
  }

  record Percentage(BigDecimal percent) implements Amount {
    public Percentage {
      percent = percent.stripTrailingZeros();
    }

    @Override
    public long of(long total) {
      return percent.multiply(BigDecimal.valueOf(total)).movePointLeft(2).longValue();
    }

    @Override
    public String toString() {
      return percent.toPlainString() + "%";
    }
  }
}
