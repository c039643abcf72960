package dev.rowferry.agent.files;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.plan.Selection;
import dev.rowferry.agent.plan.SourcePlanner;
import dev.rowferry.agent.read.RowSource;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The files that a job reads, held open so that one which is replaced meanwhile stays as it was.
 */
public final class FolderSnapshot implements SourceSnapshot {
  private final FolderSpec spec;
  private final Folder folder;
  private final Map<TableSchema, SourceTable> tables = new LinkedHashMap<>();
  private final Map<TableName, FileRows> rows = new HashMap<>();

  private FolderSnapshot(FolderSpec spec) {
    this.spec = spec;
    folder = Folders.open(spec);
  }

  public static FolderSnapshot open(FolderSpec spec, Source source) {
    check(source);
    FolderSnapshot snapshot = new FolderSnapshot(spec);
    try {
      source.tables().forEach(snapshot::add);
      return snapshot;
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }

  private static void check(Source source) {
    if (source.tables().isEmpty()
        || !source.exclude().isEmpty()
        || source.subset() != null
        || source.tables().stream()
            .anyMatch(t -> t.file() == null || NameMatch.isPattern(t.name()))) {
      throw new InvalidInput(
          "`" + source.connection() + "` is a folder, so each table must be listed with its `file`",
          "Write `tables: {people: {file: people.csv, key: id}}`, with no pattern, `exclude` or"
              + " `subset`");
    }
    for (SourceTable table : source.tables()) {
      if (table.watermark() != null || table.startAt() != null) {
        throw new InvalidInput(
            "The file of " + table.name() + " is always read whole",
            "Remove `watermark` and `start_at`; only the rows that changed are sent anyway");
      }
    }
  }

  private void add(SourceTable table) {
    TableName name = NameMatch.parse(table.name());
    FileRows file = FileRows.open(folder, table);
    rows.put(name, file);
    Selection selection = new Selection(name, table, null);
    tables.put(SourcePlanner.describe(selection, "file", file.columns(), null, List.of()), table);
  }

  @Override
  public Map<TableSchema, SourceTable> tables() {
    return tables;
  }

  @Override
  public RowSource rows(TableName table) {
    return requireNonNull(rows.get(table));
  }

  @Override
  public Sessions.Isolation isolation() {
    return Sessions.Isolation.SNAPSHOT;
  }

  @Override
  public String address() {
    return spec.address();
  }

  @Override
  public void close() {
    rows.values().forEach(FileRows::close);
    folder.close();
  }
}
