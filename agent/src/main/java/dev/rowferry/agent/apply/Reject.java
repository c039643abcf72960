package dev.rowferry.agent.apply;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row that a target did not take. Its values are text, so that it outlasts a change of types.
 *
 * @param row as it was to be written; only its key, if it never got through the target's shaping
 * @param input as the log had it, if it never got through; this is not for the target to see
 */
record Reject(
    String problem,
    String remedy,
    @Nullable String detail,
    Map<String, @Nullable String> row,
    @Nullable Map<String, @Nullable String> input) {
  private static final int VERSION = 1;
  private static final JsonFactory JSON = new JsonFactory();

  /** About what the objects around one value take. */
  private static final int BYTES_PER_VALUE = 100;

  static final int LEAST_BYTES = 4 * BYTES_PER_VALUE;

  static Reject of(Failure cause, List<String> names, RowBatch rows, int row) {
    return new Reject(
        cause.problem(), cause.remedy(), cause.detail(), texts(names, rows, row), null);
  }

  static Map<String, @Nullable String> texts(List<String> names, RowBatch rows, int row) {
    Map<String, @Nullable String> texts = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      ColumnVector column = rows.column(i);
      texts.put(names.get(i), column.isNull(row) ? null : ValueText.of(column, row));
    }
    return texts;
  }

  /** Shaping would fail again, and a change to it rebuilds the table anyway. */
  boolean isWorthRetrying() {
    return input == null;
  }

  /** Adds these of its columns as a row. One that has been added since is NULL. */
  void addTo(RowBatch batch, List<Column> columns) {
    for (int i = 0; i < columns.size(); i++) {
      String text = row.get(columns.get(i).name());
      if (text == null) {
        batch.column(i).addNull();
      } else {
        ValueParser.add(batch.column(i), text);
      }
    }
  }

  long sizeBytes() {
    return LEAST_BYTES
        + shown().values().stream()
            .mapToLong(text -> BYTES_PER_VALUE + (text == null ? 0 : text.length()))
            .sum();
  }

  private Map<String, @Nullable String> shown() {
    return input == null || input.isEmpty() ? row : input;
  }

  /** Its line of a rejects file. */
  String line() {
    return json(
        out -> {
          out.writeStringField("reason", problem + (detail == null ? "" : " (" + detail + ")"));
          writeRow(shown(), out);
        });
  }

  /** As a target keeps it: in ASCII, which every database holds. */
  String stored() {
    return json(
        out -> {
          out.enable(JsonWriteFeature.ESCAPE_NON_ASCII.mappedFeature());
          out.writeNumberField("version", VERSION);
          out.writeBooleanField("retry", isWorthRetrying());
          out.writeStringField("problem", problem);
          out.writeStringField("remedy", remedy);
          writeRow(row, out);
        });
  }

  static Reject parse(String stored) {
    Map<String, @Nullable String> fields = new LinkedHashMap<>();
    Map<String, @Nullable String> row = new LinkedHashMap<>();
    try (JsonParser in = JSON.createParser(stored)) {
      Map<String, @Nullable String> into = fields;
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token.isScalarValue()) {
          into.put(in.currentName(), in.getValueAsString());
        } else if (token.isStructStart() && "row".equals(in.currentName())) {
          into = row;
        }
      }
    } catch (IOException e) {
      fields.clear();
    }
    if (!Objects.equals(fields.get("version"), "" + VERSION)) {
      throw new Failure(
          "A rejected row that the target keeps has format version %s, and this release reads %d"
              .formatted(fields.get("version"), VERSION),
          "Use the release that wrote it, or run the job with --resync");
    }
    return new Reject(
        String.valueOf(fields.get("problem")),
        String.valueOf(fields.get("remedy")),
        null,
        row,
        "true".equals(fields.get("retry")) ? null : Map.of());
  }

  private interface Fields {
    void write(JsonGenerator out) throws IOException;
  }

  private static String json(Fields fields) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      out.writeStartObject();
      fields.write(out);
      out.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void writeRow(Map<String, @Nullable String> values, JsonGenerator out)
      throws IOException {
    out.writeObjectFieldStart("row");
    for (Map.Entry<String, @Nullable String> value : values.entrySet()) {
      out.writeStringField(value.getKey(), value.getValue());
    }
    out.writeEndObject();
  }
}
