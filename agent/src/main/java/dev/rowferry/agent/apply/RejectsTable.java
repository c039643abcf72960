package dev.rowferry.agent.apply;

import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.ValueParser;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Where a target keeps the rows that a mirror still owes it. They are committed with the position,
 * so no crash and no lost home can forget one.
 */
final class RejectsTable {
  private static final String NUMBER = "reject_number";
  private static final String REJECT = "reject";

  private final Session session;
  private final String table;
  private final List<Column> columns;
  private List<String> stored = List.of();

  /** Makes the table if it is missing. */
  RejectsTable(Session session, Claim claim) throws SQLException {
    this.session = session;
    String id = Fingerprint.of(claim.id(), claim.writer().id());
    TableName name = TableName.of("rowferry_rejects_" + id.substring(0, 16));
    table = session.sql().table(name);
    columns =
        session.declare(
            List.of(
                new Column(NUMBER, LogicalType.text(10)).notNull(),
                new Column(REJECT, LogicalType.TEXT)),
            List.of(NUMBER));
    if (session.catalog().describe(List.of(name)).isEmpty()) {
      session.execute(session.sql().createTable(name, columns, List.of(NUMBER), List.of()));
    }
  }

  List<Reject> read() throws SQLException {
    stored =
        Jdbc.strings(
            session.connection(),
            "SELECT %s FROM %s ORDER BY %s"
                .formatted(session.sql().quote(REJECT), table, session.sql().quote(NUMBER)));
    return stored.stream().map(Reject::parse).toList();
  }

  void replace(List<Reject> rejects) throws SQLException {
    List<String> texts = rejects.stream().map(Reject::stored).toList();
    if (texts.equals(stored)) {
      return;
    }
    session.execute("DELETE FROM " + table);
    List<RowBatch> batches = new ArrayList<>();
    BatchBuilder rows = new BatchBuilder(columns.stream().map(Column::type).toList(), batches::add);
    for (int i = 0; i < texts.size(); i++) {
      ValueParser.add(rows.column(0), String.format(Locale.ROOT, "%010d", i + 1));
      ValueParser.add(rows.column(1), texts.get(i));
      rows.endRow();
    }
    rows.flush();
    BulkLoader loader = session.database().dialect().loader(session.connection(), notice -> {});
    for (RowBatch batch : batches) {
      loader.prepare(table, columns, batch).run();
    }
  }
}
