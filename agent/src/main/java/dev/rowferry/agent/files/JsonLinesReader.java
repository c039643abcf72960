package dev.rowferry.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueParser;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Reads an object a line. The file is read twice: a column's type comes from all of its values, so
 * that no late one can fail to fit.
 */
final class JsonLinesReader implements RowReader {
  /** What a column has held so far. */
  private enum Seen {
    NOTHING(LogicalType.TEXT),
    BOOLEANS(LogicalType.BOOLEAN),
    INTEGERS(LogicalType.INT64),
    NUMBERS(LogicalType.DECIMAL),
    SCALARS(LogicalType.TEXT),
    DOCUMENTS(LogicalType.JSON);

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of an enum and two ints.
    final LogicalType type;

    Seen(LogicalType type) {
      this.type = type;
    }

    static Seen at(JsonParser json) throws IOException {
      return switch (json.currentToken()) {
        case VALUE_NULL -> NOTHING;
        case VALUE_TRUE, VALUE_FALSE -> BOOLEANS;
        case VALUE_NUMBER_INT ->
            json.getNumberType() == JsonParser.NumberType.BIG_INTEGER ? NUMBERS : INTEGERS;
        case VALUE_NUMBER_FLOAT -> NUMBERS;
        case VALUE_STRING -> SCALARS;
        default -> DOCUMENTS;
      };
    }

    Seen and(Seen other) {
      if (compareTo(other) > 0) {
        return other.and(this);
      }
      return this == BOOLEANS && (other == INTEGERS || other == NUMBERS) ? SCALARS : other;
    }
  }

  private interface Visitor {
    void value(String name, JsonParser json) throws IOException;
  }

  private final DataFile file;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final CharsetEncoder utf8 = UTF_8.newEncoder();
  private long line;

  JsonLinesReader(DataFile file) throws IOException {
    this.file = file;
    Map<String, Seen> seen = new LinkedHashMap<>();
    read(
        (name, json) -> {
          seen.merge(name, Seen.at(json), Seen::and);
          json.skipChildren();
          if (name.isEmpty()) {
            throw file.malformed(line, "has a key that is empty", "Give it a name");
          }
          if (seen.size() > DataFile.MAX_COLUMNS) {
            throw file.malformed(
                line,
                "takes the file past " + DataFile.MAX_COLUMNS + " different keys",
                "Put keys that vary inside an object, which becomes one JSON column");
          }
        },
        () -> {});
    if (seen.isEmpty()) {
      throw file.empty();
    }
    seen.forEach(
        (name, values) -> {
          positions.put(name, columns.size());
          columns.add(new Column(name, values.type));
        });
  }

  @Override
  public List<Column> columns() {
    return List.copyOf(columns);
  }

  @Override
  public void scan(Consumer<RowBatch> sink) throws IOException {
    BatchBuilder rows = new BatchBuilder(columns.stream().map(Column::type).toList(), sink);
    boolean[] given = new boolean[columns.size()];
    read(
        (name, json) -> {
          Integer column = positions.get(name);
          if (column == null) {
            throw file.malformed(line, "changed while it was read", "Run the job again");
          }
          if (given[column]) {
            throw file.malformed(line, "gives the key `" + name + "` twice", "Remove one");
          }
          given[column] = true;
          try {
            add(json, rows.column(column));
          } catch (BadValue e) {
            throw file.malformed(line, "has a `" + name + "` that " + e.reason(), "Mend it");
          }
        },
        () -> {
          for (int i = 0; i < given.length; i++) {
            if (!given[i]) {
              rows.column(i).addNull();
            }
            given[i] = false;
          }
          rows.endRow();
        });
    rows.flush();
  }

  private void read(Visitor visitor, Runnable endRow) throws IOException {
    try (JsonParser json = JsonText.FACTORY.createParser(file.from(0))) {
      boolean inRow = false;
      try {
        for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
          line = json.currentTokenLocation().getLineNr();
          long start = offset(json);
          if (token != JsonToken.START_OBJECT) {
            throw file.malformed(
                line,
                token == JsonToken.START_ARRAY ? "starts a JSON array" : "is not a JSON object",
                "Write one object on each line, with no brackets around them and no commas between");
          }
          inRow = true;
          for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            visitor.value(name, json);
          }
          if (offset(json) - start > DataFile.MAX_ROW_BYTES) {
            throw tooLarge();
          }
          inRow = false;
          endRow.run();
        }
      } catch (StreamConstraintsException e) {
        throw tooLarge();
      } catch (JsonProcessingException | CharConversionException e) {
        throw file.malformed(
            inRow ? line : json.currentLocation().getLineNr(),
            "is not valid JSON",
            "Write one object on each line, in UTF-8, with no comments",
            e instanceof JsonProcessingException parse
                // The rest is advice on how to set up the library.
                ? parse
                    .getOriginalMessage()
                    .replaceFirst("(?s)(: enable `| \\(not recognized).*", "")
                : null);
      }
    }
  }

  // Jackson counts bytes in UTF-8, and characters in other encodings.
  private static long offset(JsonParser json) {
    return Math.max(json.currentLocation().getByteOffset(), json.currentLocation().getCharOffset());
  }

  private Failure tooLarge() {
    return file.malformed(
        line,
        "is past a limit: %d MB a row, %d million characters a string, 1000 digits or %d levels"
            .formatted(
                DataFile.MAX_ROW_MEGABYTES,
                DataFile.MAX_ROW_MEGABYTES / Character.BYTES,
                JsonText.MAX_DEPTH),
        "Split or flatten the row");
  }

  private void add(JsonParser json, ColumnVector vector) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      vector.addNull();
    } else if (vector.type().kind() == LogicalType.Kind.JSON) {
      StringWriter document = new StringWriter();
      try (JsonGenerator copy = JsonText.FACTORY.createGenerator(document)) {
        JsonText.copy(json, copy);
      }
      addText(CharBuffer.wrap(document.getBuffer()), vector);
    } else if (json.currentToken().isStructStart()) {
      throw new BadValue("changed while it was read");
    } else {
      addText(
          CharBuffer.wrap(json.getTextCharacters(), json.getTextOffset(), json.getTextLength()),
          vector);
    }
  }

  private void addText(CharBuffer text, ColumnVector vector) {
    try {
      ByteBuffer bytes = utf8.encode(text);
      ValueParser.add(vector, bytes.array(), bytes.arrayOffset(), bytes.limit());
    } catch (CharacterCodingException e) {
      throw new BadValue("holds half of a surrogate pair");
    }
  }
}
