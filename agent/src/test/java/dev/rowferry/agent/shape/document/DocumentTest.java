package dev.rowferry.agent.shape.document;

import static dev.rowferry.agent.shape.Tables.lines;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.shape.Tables;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Document;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DocumentTest {
  private static final TableSchema TABLE =
      Tables.table(
          "posts", new Column("n", LogicalType.INT32), new Column("_raw", LogicalType.TEXT));

  private String saved;
  private TableSchema output;

  private static RowBatch rows(String... documents) {
    return Tables.batch(
        TABLE.types(),
        IntStream.range(0, documents.length)
            .mapToObj(i -> (i + 1) + "|" + documents[i])
            .toArray(String[]::new));
  }

  private List<String> unfold(String path, String... documents) {
    return unfold(new Document("_raw", path, null), List.of(), documents);
  }

  private List<String> unfold(Document document, List<String> key, String... documents) {
    DocumentSurvey survey = new DocumentSurvey(TABLE, document, saved);
    survey.accept(rows(documents));
    Unfolding unfolding = survey.unfolding(key);
    saved = unfolding.savedFields();
    output = unfolding.output();
    List<String> out = new ArrayList<>();
    RowStream stream = unfolding.open(batch -> out.addAll(lines(batch)));
    stream.accept(rows(documents));
    stream.finish();
    return out;
  }

  private String columns() {
    return output.columns().stream()
        .map(column -> column.name() + " " + column.type())
        .collect(Collectors.joining(", "));
  }

  @Test
  void jsonChildrenBecomeTypedColumns() {
    String first =
        """
        {"n": 7, "big": 18446744073709551615, "price": 0.1, "on": "2024-01-02", "ok": true, "by": {"name": "Zoë"}, "tags": ["a", 1.50]}""";
    assertThat(
            unfold(
                new Document("1", null, "doc"),
                List.of(),
                first,
                "\uFEFF {\"price\": 12345678901234567.891, \"by\": null}",
                "NULL"))
        .containsExactly(
            "1|7|18446744073709551615|0.100|2024-01-02|true|Zoë|[\"a\",1.50]|" + first,
            "2|NULL|NULL|12345678901234567.891|NULL|NULL|NULL|NULL|\uFEFF {\"price\": 12345678901234567.891, \"by\": null}",
            "3|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL");
    assertThat(columns())
        .isEqualTo(
            "n integer(32), _raw_n integer(64), big decimal(20,0), price decimal(22,3), on text, ok boolean, by_name text, tags json, doc text");
    assertThat(output.key()).containsExactly("n");
  }

  @Test
  void arraysBecomeNumberedRowsUnlessTheKeyIsAField() {
    String[] documents = {"{\"items\": [{\"id\": 5}, {\"id\": 6}]}", "{\"items\": []}", "NULL"};
    assertThat(unfold("$.items", documents)).containsExactly("1|0|5", "1|1|6", "3|0|NULL");
    assertThat(output.key()).containsExactly("n", "_index");
    assertThat(unfold(new Document("_raw", "$.items[?(@.id > 5)]", null), List.of("id"), documents))
        .containsExactly("1|6");
    assertThat(unfold("$..id", documents)).containsExactly("1|0|5", "1|1|6", "3|0|NULL");
  }

  @Test
  void xmlAttributesAndChildrenBecomeTypedColumns() {
    assertThat(
            unfold(
                "/feed/post",
                """
                <?xml version="1.0" encoding="UTF-16"?>
                <feed xmlns="urn:a" xmlns:d="urn:d">
                  <post id="1"><zip>01220</zip><price unit="€">1.50</price><d:by>A &amp; <![CDATA[<B>]]></d:by><tag>x</tag><tag>y</tag></post>
                  <post id="2"><zip>94110</zip><price>3</price><d:by/><tag>z</tag></post>
                </feed>"""))
        .containsExactly(
            "1|0|1|01220|1.50|€|A & <B>|[\"x\",\"y\"]", "1|1|2|94110|3.00|NULL|NULL|[\"z\"]");
    assertThat(columns())
        .endsWith(
            "id integer(64), zip text, price decimal(21,2), price_unit text, d_by text, tag json");
    assertThat(unfold("//d:by", "<a xmlns:d='urn:d'><d:by>me</d:by></a>"))
        .containsExactly("1|0|me");
  }

  @Test
  void fieldsStayAndOnlyWidenAcrossRuns() {
    unfold(null, "{\"a\": 1, \"b\": 2, \"c\": null}");
    assertThat(saved)
        .isEqualTo(
            """
        ["1","_raw null",false,["NOTHING",19,0,{"a":["INTEGERS",19,0,{}],"b":["INTEGERS",19,0,{}],"c":["TEXTS",19,0,{}]}]]""");
    assertThat(unfold(null, "{\"late\": false, \"b\": \"two\", \"c\": 3}", "{\"late\": 1}"))
        .containsExactly("1|NULL|two|3|false", "2|NULL|NULL|NULL|1");
    assertThat(columns()).endsWith("a integer(64), b text, c text, late text");
    saved = "[2]";
    assertThatThrownBy(() -> unfold(null, "{}")).hasMessageContaining("other than version 1");
  }

  @Test
  void aFieldThatComesAfterTheSurveyIsNotLost() {
    DocumentSurvey survey = new DocumentSurvey(TABLE, new Document("_raw", null, null), null);
    survey.accept(rows("{\"a\": 1}"));
    for (String late :
        List.of("{\"b\": 1}", "{\"a\": 1.5}", "{\"a\": \"01\"}", "{\"a\": [1]}", "[{\"a\": 1}]")) {
      assertThatThrownBy(
              () -> survey.unfolding(List.of()).open(batch -> {}).accept(rows(late)), late)
          .isInstanceOf(PassingFault.class);
    }
  }

  @Test
  void aBadDocumentNamesItsRowAndItsFault() {
    Map<String, String> faults =
        Map.of(
            "{\"a\": }",
            "is not valid JSON, at its line 1",
            "<a>" + "<b/>".repeat(200_000) + "</a>",
            "more than 200000 elements",
            "{\"a\": 1, \"a\": 2}",
            "has a field twice",
            "{\"a\": 1e999999999}",
            "more than 1000 digits",
            "[".repeat(101) + "]".repeat(101),
            "nested more than 100",
            "[" + "0,".repeat(500_000) + "0]",
            "more than 500000 values",
            " ".repeat(17 << 20),
            "larger than 16 MB",
            "<a><b></a>",
            "is not well-formed XML, at its line 1",
            "<a>".repeat(101) + "</a>".repeat(101),
            "nested more than 100",
            "<!DOCTYPE a [<!ENTITY e SYSTEM 'entity.txt'>]><a>&e;</a>",
            "has a DOCTYPE");
    faults.forEach(
        (document, fault) ->
            assertThatThrownBy(() -> unfold(null, "{}", document))
                .hasMessageContainingAll("A document in posts._raw", fault, "(n=2)"));
  }

  @Test
  void aWrongPathIsRefused() {
    for (String path : List.of("$.a[", "/a[", "count(/a)")) {
      assertThatThrownBy(() -> unfold(path), path)
          .isInstanceOf(InvalidInput.class)
          .hasMessageContaining("is wrong");
    }
    assertThatThrownBy(() -> unfold("$.itmes", "{\"items\": [1]}"))
        .hasMessageContaining("finds nothing in any document");
    assertThatThrownBy(() -> unfold("items", "{\"items\": [1]}"))
        .hasMessageContaining("does not begin with $");
  }

  @Property(tries = 200, seed = "2")
  void numbersAndTextArriveExactly(
      @ForAll BigInteger digits, @ForAll byte scale, @ForAll String any) {
    saved = null;
    BigDecimal number = new BigDecimal(digits, scale);
    String text = new String(any.getBytes(UTF_8), UTF_8).replace("|", "");
    String[] values =
        unfold(null, JsonTrees.write(new TreeMap<>(Map.of("a", number, "b", text))))
            .get(0)
            .split("\\|", -1);
    assertThat(new BigDecimal(values[1])).isEqualByComparingTo(number);
    assertThat(values[2]).isEqualTo(text);
  }
}
