package dev.rowferry.proto.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file is spelled.
 *
 * @param exact write text that a spreadsheet would run as a formula unchanged
 */
public record CsvOptions(
    @Nullable Character delimiter, boolean header, @Nullable Charset encoding, boolean exact) {
  /** The delimiter and the encoding are null where the job does not name them. */
  public static final CsvOptions DEFAULT = new CsvOptions(null, true, null, false);

  public char delimiterOrComma() {
    return requireNonNullElse(delimiter, ',');
  }

  public Charset encodingOrUtf8() {
    return requireNonNullElse(encoding, UTF_8);
  }
}
