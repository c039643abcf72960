package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Finds the staged rows of a table that cannot go in, and rejects them. It finds them by writing,
 * so what it wrote is rolled back before {@link #unstageRejected}.
 */
final class Sieve {
  private static final int PORTIONS = 64;
  private static final int SMALLEST_PORTION = 2_000;
  private static final int NUMBERS_PER_STATEMENT = 1_000;

  /** How many rows may turn out to have been only in each other's way. */
  private static final int CLASHING_ROWS = 10_000;

  private final Session session;
  private final Statements sql;
  private final TableLoad load;
  private final Move move;
  private final Function<Move, List<String>> write;
  private final List<Long> rejected = new ArrayList<>();

  /** A small stage, since every try at a few rows reads all of the stage that they are in. */
  private final String portion;

  Sieve(Session session, TableLoad load, Move move, Function<Move, List<String>> write)
      throws SQLException {
    this.session = session;
    this.load = load;
    this.move = move;
    this.write = write;
    sql = session.sql();
    portion = load.stage("portion");
    session.execute(load.createStage(portion, load.stagedColumns()));
  }

  /** Rejects the staged rows {@code s} that follow FROM; false if there are none. */
  boolean reject(String from, Function<String, Failure> reasonForKey) throws SQLException {
    String select = "SELECT s." + load.rowNumber() + " FROM " + from;
    List<Long> numbers =
        Jdbc.query(
            session.connection(),
            sql.limit(select, load.rejects().room() + 1),
            List.of(),
            row -> row.getLong(1));
    for (long number : new TreeSet<>(numbers)) {
      reject(number, reasonForKey);
    }
    return !numbers.isEmpty();
  }

  private void reject(long number, Function<String, Failure> reasonForKey) {
    load.reject(number, reasonForKey);
    rejected.add(number);
  }

  private void reject(long number, SQLException error) {
    reject(number, key -> load.binding().refused(session.database(), key, error));
  }

  /** Rejects the rows that the server refuses in whatever order; false if there are none. */
  boolean rejectRefused() throws SQLException {
    int before = rejected.size();
    SortedMap<Long, SQLException> clashing = new TreeMap<>();
    long step = Math.max(SMALLEST_PORTION, load.upserts() / PORTIONS);
    for (long from = 0; from < load.upserts(); from += step) {
      long to = Math.min(load.upserts(), from + step);
      fillPortion(List.of(load.rowsBetween(from, to)));
      Halves.write(
          session,
          from,
          to,
          this::writePortion,
          (number, error) -> {
            if (session.database().classify(error) == SqlFault.VALUE
                || clashing.size() == CLASHING_ROWS) {
              reject(number, error);
            } else {
              clashing.put(number, error);
            }
          });
    }
    clashing.keySet().retainAll(stillRefused(clashing.keySet()));
    rejectUnlessSwapped(clashing);
    return rejected.size() > before;
  }

  /** Writes these rows over and over, for as long as one makes way for another. */
  private Collection<Long> stillRefused(Collection<Long> numbers) throws SQLException {
    TreeSet<Long> left = new TreeSet<>(numbers);
    for (int before = 0; !left.isEmpty() && before != left.size(); ) {
      before = left.size();
      fillPortion(among("s.", left));
      // Backwards, since a chain that is in order has gone in already.
      for (long number : List.copyOf(left.descendingSet())) {
        if (Halves.tryRows(session, () -> writePortion(number, number + 1)) == null) {
          left.remove(number);
        }
      }
    }
    return left;
  }

  /** Rows that trade unique values go in once all their old versions are out of the way. */
  private void rejectUnlessSwapped(SortedMap<Long, SQLException> clashing) throws SQLException {
    while (!clashing.isEmpty()) {
      fillPortion(among("s.", clashing.keySet()));
      Savepoint before = session.savepoint();
      List<Column> key = move.key();
      boolean lifted =
          !key.isEmpty()
              && Halves.tryRows(session, () -> session.execute(liftPortion(key))) == null;
      Collection<Long> refused = lifted ? refusedAsNew(clashing) : List.copyOf(clashing.keySet());
      if (refused.isEmpty()) {
        return;
      }
      // These keep their old versions, which may now be in the others' way.
      session.connection().rollback(before);
      refused.forEach(number -> reject(number, requireNonNull(clashing.remove(number))));
    }
  }

  private String liftPortion(List<Column> key) {
    return sql.deleteJoined(move.table(), portion, sql.matches("t", "s", key));
  }

  private List<Long> refusedAsNew(Map<Long, SQLException> rows) throws SQLException {
    List<Long> refused = new ArrayList<>();
    for (long number : rows.keySet()) {
      List<String> insert = sql.insert(fromPortion(number, number + 1));
      if (Halves.tryRows(session, () -> session.execute(insert)) != null) {
        refused.add(number);
      }
    }
    return refused;
  }

  private void writePortion(long from, long to) throws SQLException {
    session.execute(write.apply(fromPortion(from, to)));
  }

  private Move fromPortion(long from, long to) {
    return new Move(
        move.table(),
        portion,
        move.key(),
        move.columns(),
        move.updated(),
        move.identities(),
        load.rowsBetween(from, to));
  }

  private void fillPortion(List<String> conditions) throws SQLException {
    session.execute("DELETE FROM " + portion);
    List<Column> columns = load.stagedColumns();
    for (String condition : conditions) {
      session.execute(
          sql.insert(
              new Move(
                  portion, move.stage(), List.of(), columns, List.of(), List.of(), condition)));
    }
    session.execute(sql.staged(portion, move.key()));
  }

  void unstageRejected() throws SQLException {
    for (String condition : among("", rejected)) {
      session.execute("DELETE FROM " + move.stage() + " WHERE " + condition);
    }
    rejected.clear();
  }

  /** Conditions that between them take in the rows with these numbers. */
  private List<String> among(String alias, Collection<Long> numbers) {
    List<Long> all = List.copyOf(numbers);
    List<String> conditions = new ArrayList<>();
    for (int from = 0; from < all.size(); from += NUMBERS_PER_STATEMENT) {
      conditions.add(
          all.subList(from, Math.min(all.size(), from + NUMBERS_PER_STATEMENT)).stream()
              .map(String::valueOf)
              .collect(joining(", ", alias + load.rowNumber() + " IN (", ")")));
    }
    return conditions;
  }
}
