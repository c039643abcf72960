package dev.rowferry.cli;

import static java.util.stream.Collectors.joining;

import dev.rowferry.proto.Names;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.LogTable;
import dev.rowferry.store.log.Manifest;
import dev.rowferry.store.log.Part;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueText;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One log, for a person: its tables, their columns, and their first rows and deleted keys. */
record LogView(ChangeLog log, int rows) {
  static final int MAX_ROWS = 1_000;

  private static final int SHOWN_CHARACTERS = 200;

  static Map<String, Object> summary(Manifest manifest) {
    List<LogTable> tables = manifest.tables();
    return Json.object(
        "sequence", manifest.position().sequence(),
        "kind", kind(manifest),
        "created", DropSubcommand.shown(manifest.created()),
        "upserted", tables.stream().mapToLong(LogTable::upserted).sum(),
        "deleted", tables.stream().mapToLong(LogTable::deleted).sum(),
        "bytes", tables.stream().mapToLong(LogTable::sizeBytes).sum());
  }

  private static String kind(Manifest manifest) {
    return manifest.base() ? "base" : "changes";
  }

  Map<String, Object> json() {
    Map<String, Object> json = summary(log.manifest());
    json.put("publisher", log.publisher());
    json.put("epoch", log.manifest().position().epoch());
    json.put("tables", log.manifest().tables().stream().map(this::json).toList());
    return json;
  }

  private Map<String, Object> json(LogTable table) {
    TableSchema schema = table.header().schema();
    return Json.object(
        "name", schema.name(),
        "content", table.header().content(),
        "partial", table.header().partial(),
        "upserted", table.upserted(),
        "deleted", table.deleted(),
        "key", schema.key(),
        "columns", schema.columns().stream().map(LogView::json).toList(),
        "rows", sample(table, Change.UPSERT),
        "deleted_keys", sample(table, Change.DELETE));
  }

  private static Map<String, Object> json(Column column) {
    return Json.object("name", column.name(), "type", column.type(), "nullable", column.nullable());
  }

  void print(PrintWriter out) {
    Manifest manifest = log.manifest();
    out.printf(
        "Log %d (%s), created %s%nPublished by %s%n",
        manifest.position().sequence(),
        kind(manifest),
        DropSubcommand.shown(manifest.created()),
        log.publisher());
    for (LogTable table : manifest.tables()) {
      TableHeader header = table.header();
      TableSchema schema = header.schema();
      out.printf(
          "%n%s: %s%s, %s upserted, %s deleted%n",
          Table.printable(schema.name().toString()),
          header.partial() ? "partial " : "",
          Names.of(header.content()),
          Table.count(table.upserted()),
          Table.count(table.deleted()));
      out.println(Table.printable(columns(schema)));
      print(out, "+", schema.columnNames(), sample(table, Change.UPSERT));
      print(out, "-", schema.key(), sample(table, Change.DELETE));
    }
  }

  private static String columns(TableSchema schema) {
    return schema.columns().stream()
        .map(
            column ->
                column.name()
                    + " "
                    + column.type()
                    + (schema.key().contains(column.name()) ? " key" : ""))
        .collect(joining(", "));
  }

  private static void print(
      PrintWriter out, String mark, List<String> names, List<List<@Nullable String>> sample) {
    if (!sample.isEmpty()) {
      Table table = new Table(Stream.concat(Stream.of(""), names.stream()).toArray(String[]::new));
      for (List<@Nullable String> row : sample) {
        table.row(
            Stream.concat(
                    Stream.of(mark), row.stream().map(value -> Objects.toString(value, "NULL")))
                .toArray());
      }
      table.print(out);
    }
  }

  private List<List<@Nullable String>> sample(LogTable table, Change change) {
    List<List<@Nullable String>> sample = new ArrayList<>();
    for (Part part : table.parts()) {
      if (part.change() == change && sample.size() < rows) {
        log.read(
            table.header().schema(),
            part,
            batch -> {
              for (int row = 0; row < batch.size() && sample.size() < rows; row++) {
                sample.add(values(batch, row));
              }
            });
      }
    }
    return sample;
  }

  private static List<@Nullable String> values(RowBatch batch, int row) {
    List<@Nullable String> values = new ArrayList<>();
    for (int i = 0; i < batch.width(); i++) {
      String text = ValueText.of(batch.column(i), row);
      if (text.codePointCount(0, text.length()) > SHOWN_CHARACTERS) {
        text = text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARACTERS)) + "...";
      }
      values.add(batch.column(i).isNull(row) ? null : text);
    }
    return values;
  }
}
