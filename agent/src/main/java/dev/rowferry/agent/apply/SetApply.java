package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Applies staged tables in an order that their constraints allow.
 *
 * <p>Most logs go in plainly: parents before children, and deletes last. Where that breaks a
 * constraint on the way, or would set off a cascade, it is undone and redone with foreign keys
 * suspended, and they are checked at the end.
 */
final class SetApply {
  private final Session session;
  private final Statements sql;
  private final List<StagedTable> parentsFirst = new ArrayList<>();
  private final List<ForeignKey> foreignKeys;
  private final Set<TableName> jobTables;

  /** The foreign keys are those that lead from or to a table with changes. */
  SetApply(
      Session session,
      List<StagedTable> tables,
      List<ForeignKey> foreignKeys,
      Set<TableName> jobTables) {
    this.session = session;
    this.foreignKeys = foreignKeys;
    this.jobTables = jobTables;
    sql = session.sql();
    Map<TableName, StagedTable> unplaced = new HashMap<>();
    tables.forEach(table -> unplaced.put(table.name(), table));
    tables.forEach(table -> place(table.name(), unplaced));
  }

  private void place(TableName name, Map<TableName, StagedTable> unplaced) {
    StagedTable table = unplaced.remove(name);
    if (table != null) {
      foreignKeys.stream()
          .filter(key -> key.child().equals(name))
          .forEach(key -> place(key.parent(), unplaced));
      parentsFirst.add(table);
    }
  }

  static String refers(Statements sql, Reference reference, String child, String parent) {
    return IntStream.range(0, reference.columns().size())
        .mapToObj(
            i ->
                "%s.%s = %s.%s"
                    .formatted(
                        child,
                        sql.quote(reference.columns().get(i)),
                        parent,
                        sql.quote(reference.parentColumns().get(i))))
        .collect(joining(" AND "));
  }

  /** What follows FROM for the rows of a table, under this alias, whose parent is missing. */
  static String orphans(Statements sql, String table, String alias, Reference reference) {
    return "%s %s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s)"
        .formatted(
            table,
            alias,
            reference.columns().stream()
                .map(column -> alias + "." + sql.quote(column) + " IS NOT NULL")
                .collect(joining(" AND ")),
            sql.table(reference.parent()),
            refers(sql, reference, alias, "p"));
  }

  void run() throws SQLException {
    if (!sql.checksReferences()) {
      withoutReferences();
      return;
    }
    Savepoint start = session.savepoint();
    String obstacle = "a cascade would change rows that should stay";
    try {
      if (inOrder()) {
        return;
      }
    } catch (SQLException e) {
      if (!session.database().classify(e).concernsRows()) {
        throw e;
      }
      obstacle = session.database().detail(e);
    }
    session.connection().rollback(start);
    try {
      session.execute(sql.suspendReferences(foreignKeys));
    } catch (SQLException e) {
      if (session.database().classify(e) != SqlFault.GRANT) {
        throw e;
      }
      if (parentsFirst.stream().anyMatch(StagedTable::rejectsRows) && rejectInOrder(start)) {
        return;
      }
      throw new Failure(
          "The changes to `%s` break a constraint on their way in, and its foreign keys cannot be suspended"
              .formatted(session.name()),
          "Mend the rows if they are wrong; otherwise write as a user who may alter the tables",
          obstacle,
          e);
    }
    withoutReferences();
    session.execute(sql.restoreReferences(foreignKeys));
  }

  /** Returns false, part of the way, on finding that a cascade would fire. */
  private boolean inOrder() throws SQLException {
    List<StagedTable> referenced = new ArrayList<>();
    for (StagedTable table : parentsFirst) {
      if (foreignKeys.stream().anyMatch(key -> key.parent().equals(table.name()))) {
        referenced.add(0, table);
      } else {
        // This frees the unique values of rows that go for rows that come.
        table.delete();
      }
      if (wouldCascade(table, Change.UPSERT)) {
        return false;
      }
      Savepoint before = session.savepoint();
      try {
        table.upsert();
      } catch (SQLException e) {
        SqlFault fault = session.database().classify(e);
        if (fault == SqlFault.UNIQUE
            || fault == SqlFault.REFERENCE
            || (fault == SqlFault.VALUE && table.rejectsRows())) {
          throw e;
        }
        throw table.refused(before, e);
      }
    }
    for (StagedTable table : referenced) {
      if (wouldCascade(table, Change.DELETE)) {
        return false;
      }
      table.delete();
    }
    session.execute(sql.checkDeferred());
    return true;
  }

  // A cascade into a table outside the job is what that table's owner asked for.
  private boolean wouldCascade(StagedTable parent, Change change) throws SQLException {
    for (ForeignKey key : foreignKeys) {
      if (key.cascades()
          && key.parent().equals(parent.name())
          && jobTables.contains(key.child())
          && parent.wouldCascade(key, change)) {
        return true;
      }
    }
    return false;
  }

  /** Where foreign keys cannot be suspended, rejects the rows that they will not let in. */
  private boolean rejectInOrder(Savepoint start) throws SQLException {
    session.connection().rollback(start);
    boolean rejected = false;
    for (StagedTable table : parentsFirst) {
      Halves.tryRows(session, table::delete);
      if (Halves.tryRows(session, table::upsert) != null) {
        rejected |= table.rejectRefused();
      }
    }
    startAgain(start);
    return rejected && inOrder();
  }

  private void startAgain(Savepoint start) throws SQLException {
    session.connection().rollback(start);
    for (StagedTable table : parentsFirst) {
      table.unstageRejected();
    }
  }

  /** Returns true, leaving the work to be redone, if it has rejected a row. */
  private boolean writeOrReject() throws SQLException {
    boolean rejected = false;
    for (StagedTable table : parentsFirst) {
      table.delete();
      Savepoint before = session.savepoint();
      try {
        upsertInAnyOrder(table, before);
      } catch (SQLException e) {
        if (!table.rejectsRows() || !session.database().classify(e).concernsRows()) {
          throw table.refused(before, e);
        }
        session.connection().rollback(before);
        if (!table.rejectRefused()) {
          throw table.refused(before, e);
        }
        rejected = true;
      }
    }
    for (ForeignKey key : foreignKeys) {
      for (StagedTable table : parentsFirst) {
        rejected = rejected || (table.name().equals(key.child()) && table.rejectOrphans(key));
      }
    }
    return rejected;
  }

  private void withoutReferences() throws SQLException {
    // Without a rejected row, others may turn out to be orphans, or to clash with its old version.
    for (Savepoint start = session.savepoint(); writeOrReject(); start = session.savepoint()) {
      startAgain(start);
    }
    for (ForeignKey key : foreignKeys) {
      refuseOrphans(key);
    }
    session.execute(sql.checkDeferred());
  }

  private void upsertInAnyOrder(StagedTable table, Savepoint before) throws SQLException {
    try {
      table.upsert();
    } catch (SQLException e) {
      if (session.database().classify(e) != SqlFault.UNIQUE) {
        throw e;
      }
      session.connection().rollback(before);
      table.upsertByLifting();
    }
  }

  private void refuseOrphans(ForeignKey key) throws SQLException {
    Reference reference = key.reference();
    String orphans = orphans(sql, sql.table(key.child()), "c", reference);
    if (session.count(Sql.of(orphans)) > 0) {
      CatalogTable child =
          requireNonNull(session.catalog().describe(List.of(key.child())).get(key.child()));
      List<Column> named =
          Stream.concat(child.primaryKey().stream(), reference.columns().stream())
              .distinct()
              .map(child::column)
              .toList();
      throw new Failure(
          "The changes would leave a row of %s in `%s` whose %s names no row of %s"
              .formatted(
                  key.child(),
                  session.name(),
                  String.join(", ", reference.columns()),
                  key.parent()),
          "Have the job bring the parent rows too, or remove the rows that need them",
          session.first("c", named, orphans).orElse(null),
          null);
    }
  }
}
