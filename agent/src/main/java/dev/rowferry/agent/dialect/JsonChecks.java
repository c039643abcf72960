package dev.rowferry.agent.dialect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.function.Consumer;

/**
 * For columns that parse a document and store its values. Spacing and the order of members are not
 * values; a repeated member, of which they keep one, and a number's digits are.
 */
public final class JsonChecks {
  public static final Limits.Check KEEPS_NUMBERS =
      (documents, row) -> scan(documents, row, number -> {});

  /** Only integers of up to 64 bits are kept as they are. */
  public static final Limits.Check KEEPS_NUMBERS_AS_DOUBLES =
      (documents, row) -> scan(documents, row, JsonChecks::checkFitsDouble);

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNestingDepth(100_000)
                  .build())
          .build();

  private static final int DOUBLE_DIGITS = 15;

  private JsonChecks() {}

  private static void scan(ColumnVector documents, int row, Consumer<String> numbers) {
    try (JsonParser json =
        JSON.createParser(documents.array(), documents.offset(row), documents.length(row))) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.VALUE_NUMBER_FLOAT
            || (token == JsonToken.VALUE_NUMBER_INT && json.getTextLength() > DOUBLE_DIGITS)) {
          numbers.accept(json.getText());
        }
      }
    } catch (IOException | NumberFormatException e) {
      throw new BadValue("is not JSON, or names a member twice, of which the column keeps one");
    }
  }

  private static void checkFitsDouble(String text) {
    BigDecimal number = new BigDecimal(text);
    if (text.matches("-?[0-9]+")) {
      int bits = number.toBigInteger().bitLength();
      if (bits < Long.SIZE || (bits == Long.SIZE && number.signum() > 0)) {
        return;
      }
    }
    if (!Floats.keeps(number)) {
      throw new BadValue("has a number that the JSON column would round, and a text column keep");
    }
  }
}
