package dev.rowferry.agent.shape.document;

import dev.rowferry.agent.shape.ColumnNames;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Document;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses the documents in one column of a table. For one thread. */
final class DocumentColumn {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

  private final TableSchema table;
  private final @Nullable String path;
  private final int index;
  private @Nullable JsonDocuments json;
  private @Nullable XmlDocuments xml;
  private Field.Typing typing = Field.Typing.DECLARED;

  DocumentColumn(TableSchema table, Document document) {
    this.table = table;
    path = document.path();
    String typed = document.column();
    index =
        typed.matches("\\d{1,4}")
                && table.indexOf(typed) < 0
                && Integer.parseInt(typed) < table.columns().size()
            ? Integer.parseInt(typed)
            : ColumnNames.require(typed, table.columnNames(), "document", table.name());
    if (!column().type().isText() && !column().type().isBinary()) {
      throw new InvalidInput(
          this + " is " + column().type() + ", so it holds no documents",
          "Name a column of JSON or XML text");
    }
    try {
      if (path != null && path.startsWith("$")) {
        json = new JsonDocuments(path);
      } else if (path != null) {
        xml = new XmlDocuments(path);
      }
    } catch (IllegalArgumentException e) {
      throw new InvalidInput(
          "The document path "
              + path
              + " of "
              + table.name()
              + " is wrong: "
              + String.valueOf(e.getMessage()).replaceAll("\\.$", ""),
          "Write a JSONPath, which begins with $, or an XPath that selects nodes");
    }
  }

  int index() {
    return index;
  }

  Column column() {
    return table.columns().get(index);
  }

  /** How the last document's values are typed. */
  Field.Typing typing() {
    return typing;
  }

  /** Null where the row has no document at all. */
  @Nullable Items items(RowBatch rows, int row) {
    ColumnVector documents = rows.column(index);
    if (documents.length(row) > DocumentLimits.BYTES) {
      throw new BadValue("is larger than " + (DocumentLimits.BYTES >> 20) + " MB");
    }
    byte[] text = documents.array();
    int start = documents.offset(row);
    int end = documents.offset(row + 1);
    if (end - start >= 3 && Arrays.equals(text, start, start + 3, BYTE_ORDER_MARK, 0, 3)) {
      start += 3;
    }
    while (start < end && Character.isWhitespace(text[start])) {
      start++;
    }
    if (start == end) {
      return null;
    }
    if (path == null ? text[start] == '<' : xml != null) {
      if (text[start] == '{' || text[start] == '[') {
        throw new BadValue("is JSON, but the path does not begin with $");
      }
      typing = Field.Typing.SPELLED;
      xml = xml == null ? new XmlDocuments(null) : xml;
      return xml.items(documents, row, start);
    }
    typing = Field.Typing.DECLARED;
    json = json == null ? new JsonDocuments("$") : json;
    return json.items(text, start, end);
  }

  /** Names the row by its key, or else by its number in the read and its other columns. */
  Failure failure(RowBatch rows, int row, long number, BadValue fault) {
    int[] shown =
        table.key().isEmpty()
            ? IntStream.range(0, rows.width()).filter(i -> i != index).limit(3).toArray()
            : table.keyIndexes();
    String values =
        Keys.describe(
            rows, shown, Arrays.stream(shown).mapToObj(table.columnNames()::get).toList(), row);
    return new Failure(
        "A document in " + this + " " + fault.reason(),
        "Mend it at the source, or leave its row out with `where`",
        table.key().isEmpty() ? "row " + number + (values.isEmpty() ? "" : ": " + values) : values,
        null);
  }

  @Override
  public String toString() {
    return table.name() + "." + column().name();
  }
}
