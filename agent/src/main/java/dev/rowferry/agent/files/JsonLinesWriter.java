package dev.rowferry.agent.files;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes an object a line. What JSON has no type for is a string of the value's text. */
final class JsonLinesWriter implements RowWriter {
  private final JsonGenerator json;
  private final FileLayout layout;
  private final List<SerializedString> names;
  private final Bytes text = new Bytes(64);

  JsonLinesWriter(OutputStream out, FileLayout layout) throws IOException {
    this.layout = layout;
    json = JsonText.FACTORY.createGenerator(out);
    names = layout.schema().columnNames().stream().map(SerializedString::new).toList();
  }

  @Override
  public void write(RowBatch rows) throws IOException {
    for (int row = 0; row < rows.size(); row++) {
      json.writeStartObject();
      for (int i = 0; i < rows.width(); i++) {
        json.writeFieldName(names.get(i));
        try {
          value(rows.column(i), row);
        } catch (JsonProcessingException e) {
          throw layout.cannotHold(
              rows,
              row,
              i,
              "is not JSON of at most " + JsonText.MAX_DEPTH + " levels",
              "Mend it, or cast the column to text with `set`");
        }
      }
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  @Override
  public void finish() throws IOException {
    json.close();
  }

  private void value(ColumnVector column, int row) throws IOException {
    if (column.isNull(row)) {
      json.writeNull();
      return;
    }
    switch (column.type().kind()) {
      case BOOLEAN -> json.writeBoolean(column.getLong(row) != 0);
      case INTEGER -> json.writeNumber(column.getLong(row));
      case TEXT, CHAR ->
          json.writeUTF8String(column.array(), column.offset(row), column.length(row));
      case JSON -> document(column, row);
      default -> {
        text.setLength(0);
        ValueText.write(column, row, text);
        if (isNumber(column, row)) {
          json.writeNumber(text.toString());
        } else {
          json.writeUTF8String(text.array(), 0, text.length());
        }
      }
    }
  }

  private static boolean isNumber(ColumnVector column, int row) {
    return switch (column.type().kind()) {
      case DECIMAL -> Values.isFinite(column, row);
      case FLOAT32, FLOAT64 -> Double.isFinite(column.getDouble(row));
      default -> false;
    };
  }

  // Parsed, not pasted: a document may hold line breaks, and not every engine checks it.
  private void document(ColumnVector column, int row) throws IOException {
    try (JsonParser parser =
        JsonText.FACTORY.createParser(column.array(), column.offset(row), column.length(row))) {
      if (parser.nextToken() == null) {
        throw new JsonParseException("no value");
      }
      JsonText.copy(parser, json);
      if (parser.nextToken() != null) {
        throw new JsonParseException("several values");
      }
    }
  }
}
