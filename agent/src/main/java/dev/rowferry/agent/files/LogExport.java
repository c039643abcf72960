package dev.rowferry.agent.files;

import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Upload;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.LogTable;
import dev.rowferry.store.log.Part;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Writes one log as data files: for each table its rows, and the keys that it deletes. */
public final class LogExport {
  private static final int NAME_CHARACTERS = 60;

  /** One file that was written. */
  public record Exported(String path, TableName table, Change change, long rows) {}

  private final ChangeLog log;
  private final Folder folder;
  private final String extension;
  private final Set<String> taken = new HashSet<>();

  private LogExport(ChangeLog log, Folder folder, String extension) {
    this.log = log;
    this.folder = folder;
    this.extension = extension;
  }

  /** The files go under the log's sequence, and replace any of the same name. */
  public static List<Exported> write(ChangeLog log, Folder folder, String extension)
      throws IOException {
    LogExport export = new LogExport(log, folder, extension);
    List<Exported> files = new ArrayList<>();
    for (LogTable table : log.manifest().tables()) {
      String name = export.fileName(table.header().schema().name());
      if (table.upserted() > 0 || table.header().content() == Content.SNAPSHOT) {
        files.add(export.file(table, Change.UPSERT, name, table.upserted()));
      }
      if (table.deleted() > 0) {
        files.add(export.file(table, Change.DELETE, name + ".deleted", table.deleted()));
      }
    }
    return files;
  }

  // A table's name is the publisher's text, and some file systems ignore case.
  private String fileName(TableName table) {
    String plain = table.toString().replaceAll("[^A-Za-z0-9_]", "_");
    String stem = plain.substring(0, Math.min(NAME_CHARACTERS, plain.length()));
    String name = stem;
    for (int n = 2; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
      name = stem + "-" + n;
    }
    return name;
  }

  private Exported file(LogTable table, Change change, String name, long rows) throws IOException {
    String path = log.manifest().position().sequence() + "/" + name + "." + extension;
    TableSchema schema = table.header().schema();
    List<Column> columns = change == Change.DELETE ? schema.keyColumns() : schema.columns();
    TableSchema layout =
        new TableSchema(
            schema.name(), schema.engine(), columns, schema.key(), List.of(), List.of());
    try (Upload upload = folder.upload(path)) {
      RowWriter writer = RowWriter.open(path, upload.stream(), layout, TargetOptions.DEFAULT);
      for (Part part : table.parts()) {
        if (part.change() == change) {
          log.read(schema, part, batch -> write(writer, batch));
        }
      }
      writer.finish();
      upload.replace();
    }
    return new Exported(path, schema.name(), change, rows);
  }

  private static void write(RowWriter writer, RowBatch batch) {
    try {
      writer.write(batch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
