package dev.rowferry.agent.shape.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.rowferry.store.row.BadValue;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON text to trees and back, with every number exact. */
final class JsonTrees {
  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(DocumentLimits.DEPTH)
                  .maxNumberLength(MAX_NUMBER_LENGTH)
                  .build())
          .build();

  private final JsonParser parser;
  private int values;

  private JsonTrees(JsonParser parser) {
    this.parser = parser;
  }

  static @Nullable Object parse(byte[] text, int start, int end) {
    try (JsonParser parser = FACTORY.createParser(text, start, end - start)) {
      parser.nextToken();
      Object tree = new JsonTrees(parser).read();
      if (parser.nextToken() != null) {
        throw new BadValue("has more than one JSON value");
      }
      return tree;
    } catch (StreamConstraintsException e) {
      throw new BadValue(
          "is nested more than "
              + DocumentLimits.DEPTH
              + " deep, or has a number or a name that is too long");
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String fault =
          e.getOriginalMessage().startsWith("Duplicate")
              ? "has a field twice"
              : "is not valid JSON";
      throw new BadValue(
          at == null
              ? fault
              : fault + ", at its line " + at.getLineNr() + ", column " + at.getColumnNr());
    } catch (IOException | NumberFormatException e) {
      throw new BadValue("is not valid JSON");
    }
  }

  private @Nullable Object read() throws IOException {
    if (++values > DocumentLimits.VALUES) {
      throw new BadValue("has more than " + DocumentLimits.VALUES + " values");
    }
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        String name = parser.currentName();
        parser.nextToken();
        object.put(name, read());
      }
      return object;
    } else if (token == JsonToken.START_ARRAY) {
      List<@Nullable Object> array = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(read());
      }
      return array;
    } else if (token == null || token == JsonToken.VALUE_NULL) {
      return null;
    } else if (token.isNumeric()) {
      BigDecimal number = parser.getDecimalValue();
      if (Math.abs((long) number.scale()) > MAX_NUMBER_LENGTH) {
        throw new BadValue("has a number of more than " + MAX_NUMBER_LENGTH + " digits");
      }
      return number;
    } else if (token.isBoolean()) {
      return parser.getBooleanValue();
    }
    if (parser
        .getText()
        .codePoints()
        .anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw new BadValue("has half of a surrogate pair, which is not text");
    }
    return parser.getText();
  }

  static String write(@Nullable Object tree) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(tree, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(@Nullable Object tree, JsonGenerator out) throws IOException {
    if (tree instanceof Map<?, ?> object) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : object.entrySet()) {
        out.writeFieldName(field.getKey().toString());
        write(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (tree instanceof List<?> array) {
      out.writeStartArray();
      for (Object element : array) {
        write(element, out);
      }
      out.writeEndArray();
    } else {
      out.writeObject(tree);
    }
  }
}
