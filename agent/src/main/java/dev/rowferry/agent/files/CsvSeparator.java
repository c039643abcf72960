package dev.rowferry.agent.files;

import dev.rowferry.proto.job.CsvOptions;
import java.util.regex.Pattern;

/**
 * What stands between the cells of a CSV file.
 *
 * @param padded whether spaces follow the delimiter, and are no part of the next cell
 * @param announced whether the first line is Excel's {@code sep=;}
 */
record CsvSeparator(char delimiter, boolean padded, boolean announced) {
  /** In the order that settles a tie. */
  static final String USUAL_DELIMITERS = ",\t;|";

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");

  /** Goes by the header, which unlike a row of data has no reason to hold a stray delimiter. */
  static CsvSeparator of(String start, CsvOptions options, FileFormat format) {
    String line =
        QUOTED
            .matcher(start)
            .replaceAll("x")
            .lines()
            .filter(text -> !text.isBlank())
            .findFirst()
            .orElse("");
    boolean announced = line.length() == "sep=;".length() && line.startsWith("sep=");
    char delimiter;
    if (options.delimiter() != null) {
      delimiter = options.delimiter();
    } else if (announced) {
      delimiter = line.charAt(line.length() - 1);
    } else if (format == FileFormat.TSV) {
      delimiter = '\t';
    } else {
      delimiter = options.header() ? commonest(line) : ',';
    }
    int delimiters = count(line, "" + delimiter);
    boolean padded =
        options.header()
            && !options.exact()
            && delimiters > 0
            && count(line, delimiter + " ") == delimiters;
    return new CsvSeparator(delimiter, padded, announced);
  }

  private static char commonest(String line) {
    char best = ',';
    for (int i = 0; i < USUAL_DELIMITERS.length(); i++) {
      char candidate = USUAL_DELIMITERS.charAt(i);
      best = count(line, "" + candidate) > count(line, "" + best) ? candidate : best;
    }
    return best;
  }

  private static int count(String line, String part) {
    return (line.length() - line.replace(part, "").length()) / part.length();
  }
}
