package dev.rowferry.store.log;

import dev.rowferry.proto.job.Amount;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Publishes and reads logs of one small table. */
final class TestFeeds {
  static final TableSchema PEOPLE =
      new TableSchema(
          new TableName("personnel", "employees"),
          "mysql",
          List.of(
              new Column("employee_id", LogicalType.INT64, false, "bigint"),
              new Column("surname", LogicalType.TEXT)),
          List.of("employee_id"),
          List.of(new Index(List.of("surname"), false)),
          List.of(new Reference(List.of("employee_id"), TableName.of("badges"), List.of("id"))));

  private TestFeeds() {}

  static TableHeader header(TableSchema schema, Content content) {
    return new TableHeader(schema, content, false, Amount.parse("90%"), false);
  }

  static RowBatch people(long firstId, String... names) {
    RowBatch batch = RowBatch.empty(PEOPLE.types());
    for (int i = 0; i < names.length; i++) {
      batch.column(0).addLong(firstId + i);
      Values.add(batch.column(1), names[i]);
    }
    return batch;
  }

  static Position seal(LogDraft draft, Content content, RowBatch... batches) {
    TableDraft table = draft.table(header(PEOPLE, content), part -> {});
    for (RowBatch batch : batches) {
      table.add(Change.UPSERT, batch);
    }
    return draft.seal(
        content == Content.SNAPSHOT, List.of(table.finish()), Map.of("fingerprint", "c0ffee"));
  }

  static Position publish(Feed feed, Content content, String... names) {
    try (LogDraft draft = feed.draft(feed.head().orElse(null), 0)) {
      Position position = seal(draft, content, people(1, names));
      draft.publish();
      feed.beat(position);
      return position;
    }
  }

  static List<String> rows(ChangeLog log) {
    List<String> rows = new ArrayList<>();
    for (LogTable table : log.manifest().tables()) {
      for (Part part : table.parts()) {
        log.read(table.header().schema(), part, batch -> rows.addAll(rows(batch)));
      }
    }
    return rows;
  }

  static List<String> rows(RowBatch batch) {
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      StringJoiner line = new StringJoiner("|");
      for (int i = 0; i < batch.width(); i++) {
        line.add(ValueText.of(batch.column(i), row));
      }
      rows.add(line.toString());
    }
    return rows;
  }

  static List<Long> sequences(Backlog backlog) {
    return backlog.logs().stream().map(log -> log.manifest().position().sequence()).toList();
  }
}
