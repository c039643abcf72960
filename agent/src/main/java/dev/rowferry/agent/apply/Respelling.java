package dev.rowferry.agent.apply;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds how a target spells the values that it parses: documents, intervals, addresses, decimals of
 * any scale. No rule here could be right for every type and version, so the target is asked: the
 * values go into a stage with the table's own types, and are read back.
 */
public final class Respelling {
  private static final Pattern PLAIN_TEXT =
      Pattern.compile(
          "(?i)(?:n?(?:var)?char2?|character(?: varying)?|(?:tiny|medium|long|n)?text|n?clob)\\b[^\\[]*");

  private final Supplier<Database> writable;
  private final WriterId writer;
  private final List<Column> columns;
  private final int[] parsed;

  Respelling(Supplier<Database> writable, WriterId writer, List<Column> columns) {
    this.writable = writable;
    this.writer = writer;
    this.columns = columns;
    parsed = IntStream.range(0, columns.size()).filter(i -> isParsed(columns.get(i))).toArray();
  }

  private static boolean isParsed(Column column) {
    return switch (column.type().kind()) {
      case TEXT, JSON -> !PLAIN_TEXT.matcher(String.valueOf(column.nativeType())).matches();
      case DECIMAL -> column.type().size() == LogicalType.UNBOUNDED;
      case OFFSET_TIMESTAMP -> true;
      default -> false;
    };
  }

  public boolean mayChangeValues() {
    return parsed.length > 0;
  }

  /** Converted rows, as they would be read back. A row that the target refuses stays as it is. */
  public RowBatch apply(RowBatch rows) {
    if (parsed.length == 0 || rows.size() == 0) {
      return rows;
    }
    RowBatch sent = rows.project(parsed);
    RowBatch stored = RowBatch.empty(sent.types());
    Session.borrow(
        writable.get(),
        "try values in a temporary table",
        session -> {
          respell(session, sent, stored);
          return stored;
        });
    ColumnVector[] all = new ColumnVector[rows.width()];
    Arrays.setAll(all, rows::column);
    IntStream.range(0, parsed.length).forEach(i -> all[parsed[i]] = stored.column(i));
    return new RowBatch(all);
  }

  private void respell(Session session, RowBatch sent, RowBatch into) throws SQLException {
    try {
      tryInStage(session, sent, into);
    } catch (SQLException e) {
      if (!session.database().classify(e).concernsRows()) {
        throw e;
      }
      int half = sent.size() / 2;
      if (half == 0) {
        into.addRow(sent, 0);
      } else {
        respell(session, sent.filter(row -> row < half), into);
        respell(session, sent.filter(row -> row >= half), into);
      }
    }
  }

  private void tryInStage(Session session, RowBatch sent, RowBatch into) throws SQLException {
    List<Column> staged = new ArrayList<>(IntStream.of(parsed).mapToObj(columns::get).toList());
    staged.addAll(
        session.declare(List.of(new Column("rowferry_row", LogicalType.text(10))), List.of()));
    ColumnVector numbers = new ColumnVector(staged.get(parsed.length).type());
    IntStream.range(0, sent.size()).forEach(row -> Values.add(numbers, row));
    ColumnVector[] numbered = new ColumnVector[staged.size()];
    Arrays.setAll(numbered, i -> i < parsed.length ? sent.column(i) : numbers);

    List<LogicalType> types = staged.stream().map(Column::type).toList();
    RowBatch back = RowBatch.empty(types);
    BatchBuilder read =
        new BatchBuilder(
            types, rows -> IntStream.range(0, rows.size()).forEach(i -> back.addRow(rows, i)));
    Stages stages = new Stages(session, writer, 0);
    String stage = stages.name("tried");
    session.execute(stages.create(stage, staged, List.of()));
    try {
      Dialect dialect = session.database().dialect();
      dialect
          .loader(session.connection(), notice -> {})
          .prepare(stage, staged, new RowBatch(numbered))
          .run();
      dialect
          .reader()
          .read(session.connection(), session.sql().select(staged, Sql.of(stage)), read);
    } finally {
      session.execute(stages.drop());
      stages.afterTransaction();
    }
    read.flush();

    // Servers are slow to sort long values, or refuse to.
    int[] place = new int[sent.size()];
    for (int row = 0; row < back.size(); row++) {
      place[Integer.parseInt(Values.string(back.column(parsed.length), row))] = row;
    }
    IntStream.of(place).forEach(row -> into.addRow(back, row));
  }
}
