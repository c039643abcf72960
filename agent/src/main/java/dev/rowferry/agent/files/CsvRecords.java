package dev.rowferry.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.CsvOptions;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Splits a CSV file into records, whose cells are read in place. */
final class CsvRecords {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

  /** A spreadsheet's width, all of which it may save as empty cells. */
  private static final int MAX_CELLS = 16_384;

  /** Enough to see all of a delimiter or a line end. */
  private static final int LOOKAHEAD = 3;

  private static final byte PLAIN = 0;
  private static final byte QUOTED = 1;
  private static final byte WITH_QUOTES = 2;

  private final DataFile file;
  private final Charset encoding;
  private final InputStream in;
  private final byte[] delimiter;
  private final boolean padded;
  private final boolean[] stops = new boolean[256];
  private final int[] starts = new int[MAX_CELLS];
  private final int[] ends = new int[MAX_CELLS];
  private final byte[] kinds = new byte[MAX_CELLS];

  private byte[] buffer = new byte[256 << 10];
  private int position;
  private int limit;
  private boolean ended;
  private int size;
  private long line;
  private long nextLine = 1;

  CsvRecords(DataFile file, CsvOptions options) throws IOException {
    this.file = file;
    encoding = options.encodingOrUtf8();
    in = encoding.equals(UTF_8) ? file.from(0) : new Utf8Stream(file.from(0), encoding);
    fill();
    if (Arrays.equals(buffer, 0, BYTE_ORDER_MARK.length, BYTE_ORDER_MARK, 0, 3)) {
      position = BYTE_ORDER_MARK.length;
    }
    CsvSeparator separator =
        CsvSeparator.of(
            new String(buffer, position, limit - position, UTF_8),
            options,
            FileFormat.of(file.path()));
    delimiter = String.valueOf(separator.delimiter()).getBytes(UTF_8);
    padded = separator.padded();
    stops['\r'] = true;
    stops['\n'] = true;
    stops[delimiter[0] & 0xff] = true;
    if (separator.announced()) {
      next();
    }
  }

  /** Moves to the next record; false at the end of the file. */
  boolean next() throws IOException {
    line = nextLine;
    while (position < limit || !ended) {
      if (split()) {
        return true;
      }
      fill();
    }
    return false;
  }

  /** The line on which the record starts. */
  long line() {
    return line;
  }

  int size() {
    return size;
  }

  /** Whether a cell has no quotes, and nothing but spaces. */
  boolean isBlank(int cell) {
    int at = starts[cell];
    while (at < ends[cell] && (buffer[at] == ' ' || buffer[at] == '\t')) {
      at++;
    }
    return at == ends[cell] && kinds[cell] == PLAIN;
  }

  boolean isBlank() {
    for (int cell = 0; cell < size; cell++) {
      if (!isBlank(cell)) {
        return false;
      }
    }
    return true;
  }

  /** A cell as a column's name. */
  String name(int cell) {
    String text = new String(buffer, starts[cell], ends[cell] - starts[cell], UTF_8);
    if (text.indexOf(0) >= 0) {
      throw wrongEncoding();
    }
    return kinds[cell] == PLAIN ? text.strip() : text;
  }

  void addTo(int cell, ColumnVector vector) {
    if (starts[cell] == ends[cell] && kinds[cell] == PLAIN) {
      vector.addNull();
    } else {
      vector.addBytes(buffer, starts[cell], ends[cell] - starts[cell]);
    }
  }

  /** Finds the cells of the record at the position; false if the buffer ends before it does. */
  private boolean split() {
    byte[] text = buffer;
    int end = limit;
    int at = position;
    int lines = 1;
    for (size = 0; ; at += delimiter.length) {
      if (size == MAX_CELLS) {
        throw file.malformed(
            line, "has more than " + MAX_CELLS + " cells", "Check its delimiter and line ends");
      }
      at = padded && size > 0 ? afterSpaces(at) : at;
      if (at < end && text[at] == '"') {
        int close = closingQuote(at);
        if (close < 0) {
          return false;
        }
        lines += lineBreaks(at, close);
        starts[size] = at + 1;
        ends[size++] = close;
        at = afterSpaces(close + 1);
      } else {
        kinds[size] = PLAIN;
        starts[size] = at;
        while (at < end && !(stops[text[at] & 0xff] && (text[at] >= 0 || isDelimiter(at)))) {
          at++;
        }
        ends[size++] = at;
      }
      if (end - at < LOOKAHEAD && !ended) {
        return false;
      }
      if (at == end || !isDelimiter(at)) {
        endRecord(at, lines);
        return true;
      }
    }
  }

  private int closingQuote(int opening) {
    byte[] text = buffer;
    kinds[size] = QUOTED;
    for (int at = opening + 1; at < limit; at++) {
      if (text[at] == '"') {
        if (at + 1 == limit || text[at + 1] != '"') {
          return at;
        }
        kinds[size] = WITH_QUOTES;
        at++;
      }
    }
    if (ended) {
      throw file.malformed(
          line,
          "opens a quote in cell " + (size + 1) + " that is never closed",
          "Close it, or export the file again if it was cut short");
    }
    return -1;
  }

  private void endRecord(int end, int lines) {
    if (!Utf8.isValid(buffer, position, end)) {
      throw wrongEncoding();
    }
    if (end < limit && buffer[end] != '\r' && buffer[end] != '\n') {
      throw file.malformed(
          line,
          "has text after the closing quote of cell " + size,
          "Write a quote inside quotes twice, or name the right `csv.delimiter`");
    }
    position = Math.min(limit, end + (isCrLf(end) ? 2 : 1));
    nextLine += lines;
    for (int cell = 0; cell < size; cell++) {
      if (kinds[cell] == WITH_QUOTES) {
        int to = starts[cell];
        for (int from = to; from < ends[cell]; from++) {
          buffer[to++] = buffer[from];
          from += buffer[from] == '"' ? 1 : 0;
        }
        ends[cell] = to;
      }
    }
  }

  private int lineBreaks(int start, int end) {
    int count = 0;
    for (int at = start; at < end; at++) {
      count += buffer[at] == '\n' || (buffer[at] == '\r' && !isCrLf(at)) ? 1 : 0;
    }
    return count;
  }

  private boolean isCrLf(int at) {
    return at + 1 < limit && buffer[at] == '\r' && buffer[at + 1] == '\n';
  }

  private boolean isDelimiter(int at) {
    return buffer[at] == delimiter[0]
        && (delimiter.length == 1
            || Arrays.equals(
                buffer,
                at,
                Math.min(limit, at + delimiter.length),
                delimiter,
                0,
                delimiter.length));
  }

  private int afterSpaces(int start) {
    int at = start;
    while (at < limit && buffer[at] == ' ' && delimiter[0] != ' ') {
      at++;
    }
    return at;
  }

  private void fill() throws IOException {
    int kept = limit - position;
    if (kept >= DataFile.MAX_ROW_BYTES) {
      throw file.malformed(
          line,
          "starts a row of more than " + DataFile.MAX_ROW_MEGABYTES + " MB",
          "Look for a quote that is never closed");
    }
    byte[] next = kept == buffer.length ? new byte[2 * kept] : buffer;
    System.arraycopy(buffer, position, next, 0, kept);
    buffer = next;
    position = 0;
    limit = kept + in.readNBytes(next, kept, next.length - kept);
    ended = limit < next.length;
  }

  private Failure wrongEncoding() {
    return file.malformed(
        line,
        "is not " + encoding + " text",
        "Save the file as UTF-8, or name its encoding, as in `csv: {encoding: windows-1252}` or"
            + " `csv: {encoding: UTF-16}`");
  }
}
