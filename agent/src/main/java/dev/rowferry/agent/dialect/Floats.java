package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ValueText;
import java.math.BigDecimal;

/** Decimals in engines that hold them as doubles. */
public final class Floats {
  private Floats() {}

  /** The shortest text that reads back as the same double. */
  public static String text(double value) {
    Bytes text = new Bytes(24);
    ValueText.float64(value, text);
    return text.toString();
  }

  /** Whether the nearest double reads back as this very number. */
  public static boolean keeps(BigDecimal number) {
    double nearest = Double.parseDouble(number.toString());
    return Double.isFinite(nearest) && new BigDecimal(text(nearest)).compareTo(number) == 0;
  }
}
