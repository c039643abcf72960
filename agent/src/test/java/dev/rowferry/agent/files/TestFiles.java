package dev.rowferry.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.job.JobParser;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads and writes files in memory, with each value as its text and NULL as null. */
final class TestFiles {
  record Table(List<Column> columns, List<List<String>> rows) {
    List<String> names() {
      return columns.stream().map(Column::name).toList();
    }

    List<String> types() {
      return columns.stream().map(column -> column.type().toString()).toList();
    }
  }

  private TestFiles() {}

  static List<String> row(String... values) {
    return Arrays.asList(values);
  }

  static Table read(String name, String content, String options) {
    return read(name, content.getBytes(UTF_8), options);
  }

  /** The options are those of a source table, as YAML. */
  static Table read(String name, byte[] content, String options) {
    SourceTable table =
        JobParser.parse(
                "source: {connection: a, tables: {t: {file: %s, %s}}}\ntargets: b"
                    .formatted(name, options),
                "job.yaml")
            .source()
            .tables()
            .get(0);
    try {
      Path path = Files.write(Files.createTempFile("rowferry", null), content);
      try (SeekableByteChannel channel =
          Files.newByteChannel(path, StandardOpenOption.DELETE_ON_CLOSE)) {
        RowReader reader = RowReader.open(new DataFile(name, channel), table);
        List<List<String>> rows = new ArrayList<>();
        reader.scan(batch -> addTexts(batch, rows));
        return new Table(reader.columns(), rows);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The options are those of a target, as YAML. The first column is the key. */
  static byte[] write(String name, List<Column> columns, List<List<String>> rows, String options) {
    TargetOptions target =
        JobParser.parse("source: a\ntargets: {connection: b, %s}".formatted(options), "job.yaml")
            .targets()
            .get(0)
            .defaults();
    TableSchema schema =
        new TableSchema(
            TableName.of("t"), "", columns, List.of(columns.get(0).name()), List.of(), List.of());
    RowBatch batch = RowBatch.empty(schema.types());
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        if (row.get(i) == null) {
          batch.column(i).addNull();
        } else {
          ValueParser.add(batch.column(i), row.get(i));
        }
      }
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      RowWriter writer = RowWriter.open(name, out, schema, target);
      writer.write(batch);
      writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  private static void addTexts(RowBatch batch, List<List<String>> rows) {
    for (int row = 0; row < batch.size(); row++) {
      List<String> values = new ArrayList<>();
      for (int i = 0; i < batch.width(); i++) {
        values.add(batch.column(i).isNull(row) ? null : ValueText.of(batch.column(i), row));
      }
      rows.add(values);
    }
  }
}
