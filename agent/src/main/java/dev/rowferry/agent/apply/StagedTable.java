package dev.rowferry.agent.apply;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.plan.DeleteGuard;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statements that take one table's staged changes into it. */
final class StagedTable {
  private final Session session;
  private final Statements sql;
  private final TableLoad load;
  private final Binding binding;
  private final List<Column> key;
  private final Move move;
  private final String gone;
  private final @Nullable String writtenKeys;
  private final Operation operation;
  private final @Nullable SoftDelete softDelete;
  private @Nullable Sieve sieve;
  private boolean hasLiftedStage;
  private long deletes;

  /**
   * {@code writtenKeys} is the table of the keys that this job wrote, if it leaves others alone.
   */
  StagedTable(Session session, TableLoad load, @Nullable TableName writtenKeys) {
    this.session = session;
    this.load = load;
    sql = session.sql();
    binding = load.binding();
    key = binding.key();
    gone = load.goneStage();
    operation = binding.plan().options().operation();
    softDelete = binding.softDelete();
    this.writtenKeys = writtenKeys == null ? null : sql.table(writtenKeys);
    List<Column> updated =
        binding.columns().stream()
            .filter(column -> !key.contains(column) || binding.looseKey().contains(column))
            .filter(column -> !binding.identities().contains(column))
            .toList();
    move =
        new Move(
            load.table(),
            load.rowStage(),
            key,
            binding.columns(),
            updated,
            binding.identities(),
            Move.ALL_ROWS);
  }

  TableName name() {
    return binding.table().name();
  }

  /** Works out which rows go, and refuses what would merge rows or delete too many. */
  void prepare(RunOptions options, Instant now) throws SQLException {
    session.execute(sql.staged(move.stage(), key));
    if (load.rejects().areAllowed() && load.upserts() > 0) {
      // Where a rollback undoes DDL, a stage must be made before the tries that are rolled back.
      sieve = new Sieve(session, load, move, this::writing);
      createLiftedStage();
    }
    if (key.isEmpty()) {
      deletes = load.isWhole() ? rowsInScope() : 0;
      guard(deletes - load.upserts(), options);
      return;
    }
    if (binding.keysMayMerge() && load.upserts() > 1) {
      String columns = sql.list("s.", key);
      refuseMerge(move.stage() + " s GROUP BY " + columns + " HAVING COUNT(*) > 1");
    }
    rejectByOperation();
    if (load.isWhole()) {
      findAbsent();
    } else {
      settleDeletes();
    }
    keepTargetsValues();
    if (deletes > 0) {
      session.execute(sql.staged(gone, key));
    }
    if (deletes > 0 && softDelete != null) {
      session.execute(
          Sql.builder()
              .add("UPDATE " + gone + " SET " + sql.quote(softDelete.column().name()) + " = ")
              .add(new Sql.Value(softDelete.column(), softDelete.stamp(now, session.types()), 0))
              .build());
    }
    // The reader has counted a delta's deletes, unless they are those of the writer's own filter.
    if (load.isWhole()
        || binding.plan().options().shaping().filter() != null
        || operation == Operation.DELETE) {
      guard(deletes, options);
    }
  }

  /** A snapshot lists again the rows that were deleted long ago, whose keys may be in use anew. */
  void refuseDeletingAgain(RunOptions options) throws SQLException {
    if (operation == Operation.DELETE
        && load.header().content() == Content.SNAPSHOT
        && !options.has(RunOptions.Flag.ALLOW_DELETES, binding.plan().name())) {
      long present = presentToDelete();
      if (present > 0) {
        throw new Failure(
            "All of %s was sent again, and `operation: delete` would remove %d rows of %s in `%s` that may have come since"
                .formatted(binding.plan().name(), present, name(), session.name()),
            "If they should go, run the job with --allow-deletes");
      }
    }
  }

  private void rejectByOperation() throws SQLException {
    String same = sql.matches("t", "s", key);
    if (load.upserts() > 0 && operation == Operation.INSERT) {
      reject(
          "%s s JOIN %s t ON %s WHERE NOT %s"
              .formatted(
                  move.stage(), move.table(), same, sql.identicalRows("t", "s", move.updated())),
          "already has a different row with this key",
          "`operation: upsert` to replace such rows");
    } else if (load.upserts() > 0 && operation == Operation.UPDATE) {
      reject(
          "%s s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
              .formatted(move.stage(), move.table(), same),
          "has no row with this key",
          "`operation: upsert` to add such rows");
    }
  }

  /** Rejects the staged rows {@code s} that follow FROM. */
  private void reject(String from, String problem, String otherOperation) throws SQLException {
    Function<String, Failure> reason =
        row ->
            new Failure(
                "Cannot %s a row of %s in `%s`, which %s"
                    .formatted(Names.of(operation), name(), session.name(), problem),
                "Use " + otherOperation + ", or set them aside with `max_rejects`",
                row,
                null);
    if (sieve != null) {
      sieve.reject(from, reason);
      sieve.unstageRejected();
      return;
    }
    Optional<String> first = session.first("s", key, from);
    if (first.isPresent()) {
      throw reason.apply("key " + first.get());
    }
  }

  /**
   * Puts the table's values in place of staged NULLs, so that all else sees rows as they will be.
   */
  private void keepTargetsValues() throws SQLException {
    for (Column column : load.withNulls()) {
      if (softDelete == null || !column.equals(softDelete.column())) {
        // For once the stage is what is written, so it is t.
        String isNull = "t." + sql.quote(column.name()) + " IS NULL";
        session.execute(updateOne(move.stage(), move.table(), column, isNull));
      }
    }
  }

  private List<String> updateOne(String table, String from, Column column, String condition) {
    return sql.update(
        new Move(table, from, key, List.of(column), List.of(column), List.of(), condition));
  }

  /** That a row {@code t} of the table has not been stamped as deleted. */
  private String isLive() {
    return softDelete == null ? Move.ALL_ROWS : softDelete.isLive("t.", sql);
  }

  /** The same for {@link #ownRows}. A key that is stamped leaves the written keys. */
  private String ownIsLive() {
    return writtenKeys == null ? isLive() : Move.ALL_ROWS;
  }

  private void findAbsent() throws SQLException {
    String absent =
        " AND NOT EXISTS (SELECT 1 FROM %s s WHERE %s)"
            .formatted(move.stage(), sql.matches("t", "s", key));
    String insert =
        "INSERT INTO %s (%s) SELECT %s FROM %s t WHERE "
            .formatted(gone, sql.list("", key), sql.list("t.", key), ownRows());
    deletes =
        session.execute(binding.scope("t.", sql).between(insert, " AND " + ownIsLive() + absent));
    if (deletes > 0 && load.rejects().hasFresh()) {
      // A row whose new version is rejected stays as it was.
      String rejected = load.stageRejectedKeys();
      deletes -= session.execute(sql.deleteJoined(gone, rejected, sql.matches("t", "s", key)));
    }
  }

  private void settleDeletes() throws SQLException {
    if (!binding.looseKey().isEmpty() && load.upserts() > 0 && !load.hasEveryRow()) {
      // A key that matches one spelled otherwise is a rename only if the log deletes the other.
      refuseMerge(
          "%s s JOIN %s t ON %s WHERE %s AND NOT %s AND NOT EXISTS (SELECT 1 FROM %s g WHERE %s)"
              .formatted(
                  move.stage(),
                  move.table(),
                  sql.matches("t", "s", key),
                  isLive(),
                  sql.identicalRows("t", "s", binding.looseKey()),
                  gone,
                  sameKey("g", "t")));
    }
    deletes = operation == Operation.MIRROR || operation == Operation.DELETE ? load.deletes() : 0;
    if (deletes > 0 && binding.keysMayMerge()) {
      deletes -= session.execute(sql.deleteJoined(gone, move.stage(), sql.matches("t", "s", key)));
    }
    if (deletes > 0 && writtenKeys != null) {
      deletes -=
          session.execute(
              "DELETE FROM %s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                  .formatted(gone, writtenKeys, sql.matches("t", gone, key)));
    }
  }

  private void refuseMerge(String from) throws SQLException {
    Optional<String> merged = session.first("s", key, from);
    if (merged.isPresent()) {
      throw new Failure(
          "Cannot write %s in `%s`: it takes two different keys as the same, in %s"
              .formatted(
                  name(), session.name(), key.stream().map(Column::name).collect(joining(", "))),
          "Give the target's key a collation or type that tells them apart, or mend the rows",
          "key " + merged.get(),
          null);
    }
  }

  private void guard(long count, RunOptions options) throws SQLException {
    boolean told =
        load.header().deletesConfirmed()
            || options.has(RunOptions.Flag.ALLOW_DELETES, binding.plan().name());
    if (count > 0 && !told) {
      long rows = rowsInScope();
      // A filter's deletes include keys that the table never had.
      long present = load.isWhole() ? count : presentToDelete();
      String table = name() + " in `" + session.name() + "`";
      DeleteGuard.check(table, present, rows, load.header().maxDeletes());
    }
  }

  private long presentToDelete() throws SQLException {
    return session.count(
        Sql.of(
            "%s t JOIN %s s ON %s WHERE %s"
                .formatted(move.table(), gone, sameKey("t", "s"), isLive())));
  }

  private long rowsInScope() throws SQLException {
    return session.count(
        binding.scope("t.", sql).between(ownRows() + " t WHERE ", " AND " + ownIsLive()));
  }

  private String ownRows() {
    return writtenKeys == null ? move.table() : writtenKeys;
  }

  private String sameKey(String left, String right) {
    return sql.matches(left, right, key)
        + " AND "
        + sql.identicalRows(left, right, binding.looseKey());
  }

  void delete() throws SQLException {
    if (deletes == 0) {
      return;
    }
    if (softDelete != null) {
      String wanted = isLive() + " AND " + sql.identicalRows("t", "s", binding.looseKey());
      session.execute(updateOne(move.table(), gone, softDelete.column(), wanted));
      return;
    }
    String from = "DELETE FROM " + move.table() + " WHERE ";
    if (key.isEmpty()) {
      session.execute(binding.scope("", sql).between(from, ""));
      return;
    }
    session.execute(sql.deleteJoined(move.table(), gone, sameKey("t", "s")));
    String nullKeys =
        key.stream()
            .filter(Column::nullable)
            .map(column -> sql.quote(column.name()) + " IS NULL")
            .collect(joining(" OR "));
    if (load.isWhole() && writtenKeys == null && !nullKeys.isEmpty()) {
      session.execute(binding.scope("", sql).between(from, " AND (" + nullKeys + ")"));
    }
  }

  void upsert() throws SQLException {
    if (load.upserts() > 0) {
      upsert(move);
    }
  }

  private void upsert(Move some) throws SQLException {
    session.execute(writing(some));
  }

  private List<String> writing(Move some) {
    return switch (operation) {
      case INSERT -> sql.insertMissing(some);
      case UPDATE -> sql.update(some);
      case MIRROR, UPSERT, DELETE -> key.isEmpty() ? sql.insert(some) : sql.upsert(some);
    };
  }

  /** Whether it has rows that may be rejected. */
  boolean rejectsRows() {
    return sieve != null;
  }

  /** See {@link Sieve#rejectRefused}. */
  boolean rejectRefused() throws SQLException {
    return sieve != null && sieve.rejectRefused();
  }

  /** Rejects the staged rows that name no parent, now that all are written; false if none does. */
  boolean rejectOrphans(ForeignKey foreignKey) throws SQLException {
    Reference reference = foreignKey.reference();
    List<String> written = move.columns().stream().map(Column::name).toList();
    return sieve != null
        && written.containsAll(reference.columns())
        && sieve.reject(
            SetApply.orphans(sql, move.stage(), "s", reference),
            row ->
                new Failure(
                    "Cannot write %s in `%s`: a row's %s names no row of %s"
                        .formatted(
                            name(),
                            session.name(),
                            String.join(", ", reference.columns()),
                            foreignKey.parent()),
                    "Have the job bring the parent row too",
                    row,
                    null));
  }

  /** Once what was tried has been rolled back. */
  void unstageRejected() throws SQLException {
    if (sieve != null) {
      sieve.unstageRejected();
    }
  }

  private List<Column> writable() {
    CatalogTable table = binding.table();
    return table.columns().stream().filter(c -> !table.generated().contains(c.name())).toList();
  }

  private void createLiftedStage() throws SQLException {
    session.execute(load.createStage(load.stage("lifted"), writable()));
    hasLiftedStage = true;
  }

  /**
   * Takes the changing rows out and puts them back changed, so that none meets another's old unique
   * values. Foreign keys must be suspended. Columns that the job does not write keep their values.
   */
  void upsertByLifting() throws SQLException {
    if (key.isEmpty() || move.updated().isEmpty()) {
      upsert();
      return;
    }
    CatalogTable table = binding.table();
    List<Column> all = writable();
    List<Column> identities =
        all.stream().filter(c -> table.identities().contains(c.name())).toList();
    String lifted = load.stage("lifted");
    if (!hasLiftedStage) {
      createLiftedStage();
    }
    session.execute(
        "INSERT INTO %s (%s) SELECT %s FROM %s t JOIN %s s ON %s WHERE NOT %s"
            .formatted(
                lifted,
                sql.list("", all),
                sql.list("t.", all),
                move.table(),
                move.stage(),
                sql.matches("t", "s", key),
                sql.identicalRows("t", "s", move.updated())));
    session.execute(sql.staged(lifted, key));
    session.execute(sql.update(move.into(lifted)));
    session.execute(sql.deleteJoined(move.table(), lifted, sql.matches("t", "s", key)));
    session.execute(
        sql.insert(new Move(move.table(), lifted, key, all, List.of(), identities, Move.ALL_ROWS)));
    session.execute(sql.insertMissing(move));
  }

  /** Whether a delete or an update here would make the database change rows of this key's child. */
  boolean wouldCascade(ForeignKey foreignKey, Change change) throws SQLException {
    Reference reference = foreignKey.reference();
    List<Column> referenced =
        reference.parentColumns().stream().map(binding.table()::column).toList();
    List<Column> changing = referenced.stream().filter(move.updated()::contains).toList();
    boolean removes = deletes > 0 && softDelete == null;
    if (change == Change.DELETE ? !removes : key.isEmpty() || changing.isEmpty()) {
      return false;
    }
    String rows =
        key.isEmpty()
            ? move.table() + " t"
            : "%s s JOIN %s t ON %s"
                .formatted(
                    change == Change.DELETE ? gone : move.stage(),
                    move.table(),
                    sql.matches("t", "s", key));
    return session
        .first(
            "t",
            referenced,
            "%s JOIN %s c ON %s WHERE %s"
                .formatted(
                    rows,
                    sql.table(foreignKey.child()),
                    SetApply.refers(sql, reference, "c", "t"),
                    change == Change.DELETE
                        ? Move.ALL_ROWS
                        : "NOT " + sql.identicalRows("t", "s", changing)))
        .isPresent();
  }

  /** Notes which keys the job has now written. */
  void remember() throws SQLException {
    if (writtenKeys != null) {
      session.execute(sql.deleteJoined(writtenKeys, gone, sql.matches("t", "s", key)));
      session.execute(
          sql.upsert(
              new Move(
                  writtenKeys,
                  move.stage(),
                  key,
                  key,
                  binding.looseKey(),
                  List.of(),
                  Move.ALL_ROWS)));
    }
  }

  /** The failure for an upsert that was refused after this savepoint, with its row if found. */
  Failure refused(Savepoint before, SQLException error) {
    Database database = session.database();
    if (!database.classify(error).concernsRows()) {
      return database.failure("write " + name(), error);
    }
    Optional<Culprit> culprit =
        Culprit.find(
            session,
            before,
            load.upserts(),
            error,
            (from, to) -> upsert(move.where(load.rowsBetween(from, to))));
    String row = null;
    try {
      if (culprit.isPresent()) {
        long number = culprit.get().row();
        List<Column> named = key.isEmpty() ? move.columns().subList(0, 1) : key;
        String from = move.stage() + " s WHERE " + load.rowsBetween(number, number + 1);
        row = session.first("s", named, from).map(text -> "key " + text).orElse(null);
      }
    } catch (SQLException e) {
      error.addSuppressed(e);
    }
    return binding.refused(database, row, culprit.map(Culprit::error).orElse(error));
  }
}
