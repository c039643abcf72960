package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Drift;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes and alters the tables of one apply. What it does outside the transaction can be repeated.
 */
final class Builder {
  interface Step {
    void run() throws SQLException;
  }

  private final Session session;
  private final Statements sql;
  private final Ledger ledger;
  private final RunOptions options;
  private final Progress progress;
  private final List<Placement> placements;
  private final Map<TableName, TableDesign> designs = new HashMap<>();
  private final Set<TableName> snapshots = new HashSet<>();
  private final Set<TableName> created = new LinkedHashSet<>();
  private final Map<TableName, TableDrift> awaitingKey = new HashMap<>();
  private final Map<TableName, List<Claim>> stored = new HashMap<>();

  Builder(
      Session session,
      Ledger ledger,
      List<Placement> placements,
      RunOptions options,
      Progress progress) {
    this.options = options;
    this.session = session;
    this.ledger = ledger;
    this.placements = placements;
    this.progress = progress;
    sql = session.sql();
    placements.forEach(placement -> stored.put(placement.name(), placement.stored()));
  }

  /** Leaves every table there, with every column, and returns them as they now are. */
  Map<TableName, CatalogTable> prepare() throws SQLException {
    Map<TableName, CatalogTable> tables = new HashMap<>();
    List<TableName> altered = new ArrayList<>();
    Set<String> schemas = new HashSet<>();
    for (Placement placement : placements) {
      CatalogTable table = placement.table();
      if (table == null || placement.isLeftover()) {
        String schema = placement.name().schema();
        if (schema != null && schemas.add(schema) && !session.catalog().hasSchema(schema)) {
          session.execute(sql.createSchema(schema));
        }
        create(placement);
        altered.add(placement.name());
      } else if (placement.mayHaveDrifted()) {
        follow(placement);
        altered.add(placement.name());
      } else {
        tables.put(placement.name(), table);
      }
    }
    tables.putAll(session.catalog().describe(altered));
    return tables;
  }

  private TableDesign design(Placement placement) throws SQLException {
    if (designs.isEmpty()) {
      TableDesign.of(
              placements.stream().map(Placement::plan).toList(),
              placements.stream().map(Placement::name).toList(),
              session.database().dialect(),
              session.catalog().userTypes())
          .forEach(design -> designs.put(design.name(), design));
    }
    return requireNonNull(designs.get(placement.name()));
  }

  private void create(Placement placement) throws SQLException {
    String create = design(placement).createForLoad();
    if (placement.table() != null) {
      session.execute(sql.dropTable(placement.name()));
    }
    try {
      session.execute(create);
    } catch (SQLException e) {
      throw session.database().failure("create the table " + placement.name(), e);
    }
    created.add(placement.name());
    if (!sql.hasTransactionalDdl()) {
      save(placement, placement.claim().with("", false, true));
    }
  }

  private void follow(Placement placement) throws SQLException {
    TableDrift drift = new TableDrift(session, placement, design(placement));
    String changes = String.join("; ", drift.describe());
    if (changes.isEmpty()) {
      return;
    }
    String table = placement.name() + " in `" + session.name() + "`";
    if (stops(placement.plan(), options)) {
      throw new Failure(
          "The source of " + table + " has changed, and the job says `drift: stop`: " + changes,
          "Change the target's table to match, or run the job once with --accept-columns");
    }
    try {
      drift.follow(
          () -> {
            Claim claim = placement.claim();
            save(placement, claim.with(claim.definition(), claim.filled(), true));
          });
    } catch (SQLException e) {
      if (session.database().failure("alter " + placement.name(), e)
          instanceof PassingFault fault) {
        throw fault;
      }
      throw new Failure(
          "Cannot alter " + table + " to follow its source: " + changes,
          "Make that change to the target's table yourself, and run the job again",
          session.database().detail(e),
          e);
    }
    if (drift.awaitsKey()) {
      awaitingKey.put(placement.name(), drift);
    }
    progress.notice("The table " + table + " follows its source: " + changes);
  }

  static boolean stops(TargetPlan plan, RunOptions options) {
    return plan.options().drift() == Drift.STOP
        && !options.has(RunOptions.Flag.ACCEPT_COLUMNS, plan.name());
  }

  /** Within the transaction, before a table's staged rows go in. */
  void beforeRows(TableLoad load) throws SQLException {
    if (load.header().content() == Content.SNAPSHOT) {
      snapshots.add(load.binding().plan().name());
    }
    TableDrift drift = awaitingKey.get(load.binding().table().name());
    if (drift != null) {
      drift.removeOldRows(load.header(), load.upserts(), options);
    }
  }

  boolean wasCreated(TableName table) {
    return created.contains(table);
  }

  /** Within the transaction, once the rows are in: completes new tables, and records the claims. */
  void beforeCommit() throws SQLException {
    if (sql.hasTransactionalDdl()) {
      finish(placements.stream().filter(this::isIncomplete).toList());
    }
    Set<TableName> filled = session.filled(placements.stream().map(Placement::name).toList());
    for (Placement placement : placements) {
      boolean hasRows = filled.contains(placement.name());
      Claim claim = placement.claim().after(placement.plan(), hasRows, isUnfinished(placement));
      // The table may have been dropped or emptied while the source was read, too late for a
      // snapshot.
      boolean sound = placement.isCurrent() || snapshots.contains(placement.plan().name());
      save(placement, sound ? claim : claim.with(Claim.LAPSED, hasRows, claim.unfinished()));
    }
  }

  /** Where DDL would have ended the transaction, completes new tables now. */
  void afterCommit() throws SQLException {
    List<Placement> unfinished = placements.stream().filter(this::isUnfinished).toList();
    finish(unfinished);
    for (Placement placement : unfinished) {
      Claim claim = requireNonNull(stored.get(placement.name())).get(0);
      save(placement, claim.with(claim.definition(), claim.filled(), false));
    }
  }

  /** After a rollback, removes the empty tables that it could not. */
  void undo() throws SQLException {
    for (TableName table : sql.hasTransactionalDdl() ? Set.<TableName>of() : created) {
      if (session.filled(List.of(table)).isEmpty()) {
        session.execute(sql.dropTable(table));
        for (Claim claim : requireNonNull(stored.get(table))) {
          ledger.delete(claim);
        }
      }
    }
  }

  private boolean isUnfinished(Placement placement) {
    return !sql.hasTransactionalDdl()
        && (isIncomplete(placement) || placement.claim().unfinished());
  }

  private boolean isIncomplete(Placement placement) {
    return wasCreated(placement.name()) || awaitingKey.containsKey(placement.name());
  }

  private void finish(List<Placement> tables) throws SQLException {
    List<TableName> resumed =
        tables.stream().map(Placement::name).filter(t -> !wasCreated(t)).toList();
    List<ForeignKey> foreignKeys = session.catalog().foreignKeys(resumed);
    Map<TableName, CatalogTable> now = session.catalog().describe(resumed);
    List<String> references = new ArrayList<>();
    for (Placement placement : tables) {
      TableDesign design = design(placement);
      CatalogTable old = now.get(placement.name());
      try {
        session.execute(old == null ? design.addKey() : List.of());
        if (old != null && old.primaryKey().isEmpty()) {
          session.alterations().replaceKey(old, TableDrift.key(placement.plan().schema(), old));
        }
        session.execute(design.addIndexes(old == null ? List.of() : old.indexes()));
      } catch (SQLException e) {
        throw session.database().failure("index the table " + placement.name(), e);
      }
      references.addAll(
          design.addReferences(
              foreignKeys.stream()
                  .filter(key -> key.child().equals(placement.name()))
                  .map(ForeignKey::reference)
                  .toList()));
    }
    session.execute(references);
  }

  private void save(Placement placement, Claim claim) throws SQLException {
    List<Claim> old = requireNonNull(stored.put(placement.name(), List.of(claim)));
    if (!old.equals(List.of(claim))) {
      ledger.replace(old, claim);
    }
  }
}
