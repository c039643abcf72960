package dev.rowferry.agent.dialect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * For columns that parse a document and store its values. Spacing and the order of members are not
 * values; a repeated member, of which they keep one, and a number's digits are.
 */
public final class JsonChecks {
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

  private JsonChecks() {}

  /** For a column that keeps every number. */
  public static Limits.Check members() {
    return membersAndNumbers(number -> {});
  }

  /**
   * The consumer gets the text of each number, and throws {@link BadValue} for one that is lost.
   */
  public static Limits.Check membersAndNumbers(Consumer<String> numbers) {
    return (documents, row) -> scan(documents, row, numbers);
  }

  private static void scan(ColumnVector documents, int row, Consumer<String> numbers) {
    try (JsonParser json =
        JSON.createParser(documents.array(), documents.offset(row), documents.length(row))) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token.isNumeric()) {
          numbers.accept(json.getText());
        }
      }
    } catch (IOException | NumberFormatException e) {
      throw new BadValue("is not JSON, or names a member twice, of which the column keeps one");
    }
  }
}
