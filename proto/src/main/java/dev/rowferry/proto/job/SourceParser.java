package dev.rowferry.proto.job;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.yaml.Fields;
import dev.rowferry.proto.yaml.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class SourceParser {
  private static final Set<String> BESIDE_SUBSET =
      Stream.concat(JobKeys.SHAPING.names().stream(), Stream.of("key", "deletes", "max_deletes"))
          .collect(Collectors.toUnmodifiableSet());

  private SourceParser() {}

  static Source source(Value value) {
    if (!value.isMap()) {
      return new Source(value.text(), List.of(), List.of(), null);
    }
    Fields source = value.fields(JobKeys.SOURCE);
    Map<String, Fields> named =
        source.get("tables", tables -> TableParser.tables(tables, JobKeys.SOURCE_TABLE), Map.of());
    if (source.has("tables") && named.isEmpty()) {
      throw source
          .require("tables")
          .invalid("is empty", "List at least one table, or remove the key to read them all");
    }
    List<SourceTable> tables = new ArrayList<>();
    named.forEach(
        (name, table) -> {
          for (String key : table.names()) {
            if (source.has("subset") && !BESIDE_SUBSET.contains(key)) {
              throw table
                  .require(key)
                  .invalid(
                      "cannot be used beside `subset`, where `tables` only shapes",
                      "Choose rows with `subset.where`");
            }
          }
          tables.add(table(name, table));
        });
    return new Source(
        source.require("connection").text(),
        tables,
        source.texts("exclude"),
        source.orNull("subset", SourceParser::subset));
  }

  private static SourceTable table(String name, Fields table) {
    table.exclude("query", "file", "join");
    table.exclude("file", "join", "where");
    Capture capture = table.get("capture", value -> value.choice(Capture.class), Capture.DIFF);
    for (String key :
        capture == Capture.DIFF
            ? List.<String>of()
            : capture == Capture.SNAPSHOT
                ? List.of("watermark")
                : List.of("watermark", "changes", "file")) {
      if (table.has(key)) {
        throw table
            .require(key)
            .invalid(
                "cannot be used with `capture: " + Names.of(capture) + "`", "Remove one of them");
      }
    }
    if (table.has("csv") && !table.has("file")) {
      throw table
          .require("csv")
          .invalid("applies only to a `file`", "Name the file, or remove the key");
    }
    if (table.has("query") && name.contains("*")) {
      throw table
          .require("query")
          .invalid(
              "cannot serve the pattern `" + name + "`", "Give the query's table a plain name");
    }
    return new SourceTable(
        name,
        table.text("query"),
        table.text("where"),
        table.texts("join"),
        table.orNull("file", TableParser::confined),
        table.orNull("document", SourceParser::document),
        table.get("key", TableParser::someNames, List.of()),
        capture,
        table.text("watermark"),
        table.get("lookback", value -> value.parse(Durations::parse), SourceTable.DEFAULT_LOOKBACK),
        table.get(
            "full_every", value -> value.parse(Durations::parse), SourceTable.DEFAULT_FULL_EVERY),
        table.text("start_at"),
        table.orNull("changes", SourceParser::changes),
        table.get("deletes", Value::flag, true),
        table.get(
            "max_deletes", value -> value.parse(Amount::parse), SourceTable.DEFAULT_MAX_DELETES),
        TableParser.shaping(table, Shaping.NONE),
        TableParser.csv(table, CsvOptions.DEFAULT));
  }

  private static Document document(Value value) {
    if (!value.isMap()) {
      return new Document(value.text(), null, null);
    }
    Fields document = value.fields(JobKeys.DOCUMENT);
    return new Document(
        document.require("column").text(), document.text("path"), document.text("keep_as"));
  }

  private static Changes changes(Value value) {
    Fields changes = value.fields(JobKeys.CHANGES);
    return new Changes(
        TableParser.someNames(changes.require("order_by")),
        changes.orNull("deleted_when", TableParser::expression));
  }

  private static Subset subset(Value value) {
    Fields subset = value.fields(JobKeys.SUBSET);
    return new Subset(
        subset.require("root").text(),
        subset.text("where"),
        subset.orNull("limit", limit -> limit.parse(Amount::parse)),
        subset.get(
            "traverse",
            traverse -> traverse.choice(Subset.Traverse.class),
            Subset.Traverse.RELATED),
        subset.get("relations", Value::items, List.<Value>of()).stream()
            .map(SourceParser::relation)
            .toList(),
        subset.texts("whole"),
        subset.texts("skip"));
  }

  private static Subset.Relation relation(Value value) {
    Fields relation = value.fields(JobKeys.RELATION);
    Columns from = columns(relation.require("from"));
    Columns to = columns(relation.require("to"));
    if (from.names.size() != to.names.size()) {
      throw value.invalid(
          "pairs " + from.names.size() + " columns with " + to.names.size(),
          "Give `from` and `to` as many columns each");
    }
    return new Subset.Relation(from.table, from.names, to.table, to.names);
  }

  private record Columns(String table, List<String> names) {}

  private static Columns columns(Value value) {
    Set<String> tables = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String text : TableParser.someNames(value)) {
      int dot = text.lastIndexOf('.');
      tables.add(text.substring(0, Math.max(dot, 0)));
      names.add(text.substring(dot + 1));
    }
    if (tables.size() > 1 || tables.contains("") || names.contains("")) {
      throw value.invalid(
          "must name columns of one table", "Write `table.column`, or a list of those");
    }
    return new Columns(tables.iterator().next(), names);
  }
}
