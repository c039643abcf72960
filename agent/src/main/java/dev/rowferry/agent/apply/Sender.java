package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.BulkLoader;
import dev.rowferry.agent.work.Pipe;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Sends batches to the server on a thread of its own, while the next are made ready. */
final class Sender implements AutoCloseable {
  private final Session session;
  private final BulkLoader loader;
  private final Pipe pipe = new Pipe("load");
  private @Nullable Savepoint lastOpening;

  Sender(Session session, Progress progress) throws SQLException {
    this.session = session;
    loader = session.database().dialect().loader(session.connection(), progress::notice);
  }

  /** Runs the statements that a table needs before its first batch. */
  void open(Binding binding, List<String> statements) {
    pipe.put(
        () -> {
          try {
            session.execute(statements);
            lastOpening = session.savepoint();
          } catch (SQLException e) {
            throw session.database().failure("stage rows for " + binding.table().name(), e);
          }
        });
  }

  void send(
      Binding binding, String into, List<Column> columns, RowBatch rows, IntFunction<String> keys) {
    BulkLoader.Load load = loader.prepare(into, columns, rows);
    pipe.put(
        () -> {
          try {
            load.run();
          } catch (SQLException e) {
            Database database = session.database();
            if (!database.classify(e).concernsRows()) {
              throw database.failure("write " + binding.table().name(), e);
            }
            Culprit.Attempt some = (from, to) -> part(into, columns, rows, from, to).run();
            throw Culprit.find(session, requireNonNull(lastOpening), rows.size(), e, some)
                .map(
                    found ->
                        binding.refused(database, keys.apply((int) found.row()), found.error()))
                .orElseGet(() -> binding.refused(database, null, e));
          }
        });
  }

  /** Sends the rows that the server will take, and tells of each other, on the sending thread. */
  void sendSome(
      Binding binding,
      String into,
      List<Column> columns,
      RowBatch rows,
      BiConsumer<Long, SQLException> refused) {
    BulkLoader.Load all = loader.prepare(into, columns, rows);
    Culprit.Attempt some =
        (from, to) -> (to - from == rows.size() ? all : part(into, columns, rows, from, to)).run();
    pipe.put(
        () -> {
          try {
            Halves.write(session, 0, rows.size(), some, refused);
          } catch (SQLException e) {
            throw session.database().failure("write " + binding.table().name(), e);
          }
        });
  }

  private BulkLoader.Load part(
      String into, List<Column> columns, RowBatch rows, long from, long to) {
    return loader.prepare(into, columns, rows.filter(row -> row >= from && row < to));
  }

  /** Waits for the server, after which the connection is the caller's again. */
  void drain() {
    pipe.drain();
  }

  @Override
  public void close() {
    pipe.close();
  }
}
