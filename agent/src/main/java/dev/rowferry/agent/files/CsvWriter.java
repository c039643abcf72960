package dev.rowferry.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.CsvOptions;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180. NULL is an empty cell, and empty text is two quotes. */
final class CsvWriter implements RowWriter {
  private static final int FLUSH_BYTES = 128 << 10;

  private final OutputStream out;
  private final FileLayout layout;
  private final boolean exact;
  private final Charset encoding;
  private final @Nullable Writer recoded;
  private final byte[] delimiter;
  private final boolean[] special = new boolean[256];

  /** Whether the delimiter is one that the text of a number, a date or a UUID never holds. */
  private final boolean usualDelimiter;

  private final Bytes text = new Bytes(2 * FLUSH_BYTES);
  private final Bytes value = new Bytes(64);
  private long formulas;

  CsvWriter(OutputStream out, FileLayout layout, CsvOptions options, char defaultDelimiter) {
    this.out = out;
    this.layout = layout;
    exact = options.exact();
    encoding = options.encodingOrUtf8();
    char between = requireNonNullElse(options.delimiter(), defaultDelimiter);
    delimiter = String.valueOf(between).getBytes(UTF_8);
    usualDelimiter = CsvSeparator.USUAL_DELIMITERS.indexOf(between) >= 0;
    special['"'] = true;
    special['\r'] = true;
    special['\n'] = true;
    special[delimiter[0] & 0xff] = true;
    if (options.header()) {
      header();
    }
    if (!encoding.canEncode() || !encoding.newEncoder().canEncode(text.toString() + between)) {
      throw new Failure(
          "Cannot write the header of " + layout.path() + " in " + encoding,
          "Rename the columns, or remove `csv.encoding` to write UTF-8");
    }
    recoded = encoding.equals(UTF_8) ? null : new OutputStreamWriter(out, encoding.newEncoder());
  }

  @Override
  public void write(RowBatch rows) throws IOException {
    int width = rows.width();
    boolean[] isText = new boolean[width];
    for (int i = 0; i < width; i++) {
      isText[i] = rows.column(i).type().isText();
      if (isText[i] && recoded != null) {
        checkEncoding(rows, i);
      }
    }
    for (int row = 0; row < rows.size(); row++) {
      for (int i = 0; i < width; i++) {
        if (i > 0) {
          putDelimiter();
        }
        ColumnVector column = rows.column(i);
        if (column.isNull(row)) {
          continue;
        }
        if (isText[i]) {
          putText(column.array(), column.offset(row), column.offset(row + 1));
        } else if (usualDelimiter) {
          ValueText.write(column, row, text);
        } else {
          value.setLength(0);
          ValueText.write(column, row, value);
          putQuoted(value.array(), 0, value.length(), "");
        }
      }
      endLine();
      if (text.length() >= FLUSH_BYTES) {
        flush();
      }
    }
  }

  @Override
  public void finish() throws IOException {
    flush();
    if (recoded != null) {
      recoded.close();
    }
  }

  @Override
  public long formulas() {
    return formulas;
  }

  private void header() {
    for (String name : layout.schema().columnNames()) {
      if (text.length() > 0) {
        putDelimiter();
      }
      byte[] bytes = name.getBytes(UTF_8);
      // Readers, this one too, guess the delimiter from the header and drop a byte order mark.
      if (name.chars()
          .anyMatch(c -> c > 0x1fff || (CsvSeparator.USUAL_DELIMITERS + '=').indexOf(c) >= 0)) {
        putQuoted(bytes, 0, bytes.length, guard(bytes, 0, bytes.length));
      } else {
        putText(bytes, 0, bytes.length);
      }
    }
    endLine();
  }

  private void putText(byte[] bytes, int start, int end) {
    String guard = guard(bytes, start, end);
    boolean quote =
        start == end || !guard.isEmpty() || isEdge(bytes[start]) || isEdge(bytes[end - 1]);
    for (int at = start; at < end; at++) {
      quote |= special[bytes[at] & 0xff];
    }
    if (quote) {
      putQuoted(bytes, start, end, guard);
    } else {
      text.put(bytes, start, end - start);
    }
  }

  // Some readers trim spaces, or take \N for NULL and \. for the end of the file.
  private static boolean isEdge(byte character) {
    return character == ' ' || character == '\t' || character == '\\';
  }

  private void putQuoted(byte[] bytes, int start, int end, String guard) {
    text.put('"');
    if (!guard.isEmpty()) {
      text.put(guard);
    }
    int from = start;
    for (int at = start; at < end; at++) {
      if (bytes[at] == '"') {
        text.put(bytes, from, at + 1 - from);
        from = at;
      }
    }
    text.put(bytes, from, end - from);
    text.put('"');
  }

  /** What must go before this text so that a spreadsheet shows it and does not run it. */
  private String guard(byte[] bytes, int start, int end) {
    if (exact || end - start < 2 || !isFormula(bytes, start, end)) {
      return "";
    }
    formulas++;
    return "'";
  }

  private static boolean isFormula(byte[] bytes, int start, int end) {
    return switch (bytes[start]) {
      case '=', '@', '\t', '\r' -> true;
      case '+', '-' -> !isNumber(bytes, start + 1, end);
      default -> false;
    };
  }

  private static boolean isNumber(byte[] bytes, int start, int end) {
    for (int at = start; at < end; at++) {
      if ((bytes[at] < '0' || bytes[at] > '9') && bytes[at] != '.' && bytes[at] != ',') {
        return false;
      }
    }
    return true;
  }

  private void putDelimiter() {
    for (byte next : delimiter) {
      text.put(next);
    }
  }

  private void endLine() {
    text.put('\r');
    text.put('\n');
  }

  private void checkEncoding(RowBatch rows, int column) {
    CharsetEncoder encoder = encoding.newEncoder();
    for (int row = 0; row < rows.size(); row++) {
      if (!encoder.canEncode(Values.string(rows.column(column), row))) {
        throw layout.cannotHold(
            rows,
            row,
            column,
            "has a character that " + encoding + " lacks",
            "Remove `csv.encoding` to write UTF-8");
      }
    }
  }

  private void flush() throws IOException {
    if (recoded == null) {
      out.write(text.array(), 0, text.length());
    } else {
      recoded.write(text.toString());
    }
    text.setLength(0);
  }
}
