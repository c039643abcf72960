package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Drift;
import dev.rowferry.store.row.Column;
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
  private final Session session;
  private final Statements sql;
  private final Ledger ledger;
  private final Progress progress;
  private final List<Placement> placements;
  private final Map<TableName, TableDesign> designs = new HashMap<>();
  private final Set<TableName> created = new LinkedHashSet<>();
  private final Map<TableName, List<Claim>> stored = new HashMap<>();

  Builder(Session session, Ledger ledger, List<Placement> placements, Progress progress) {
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
      } else if (!placement.missingColumns().isEmpty()) {
        addColumns(placement);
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

  private void addColumns(Placement placement) throws SQLException {
    List<Column> missing = placement.missingColumns();
    String names = missing.stream().map(Column::name).collect(joining(", "));
    if (placement.plan().options().drift() == Drift.STOP) {
      throw new Failure(
          "The table %s of `%s` lacks %s, and the job says `drift: stop`"
              .formatted(placement.name(), session.name(), names),
          "Add the columns to the target, or leave them out with `drop`");
    }
    TableDesign design = design(placement);
    design.checkNames(missing);
    for (Column column : missing) {
      session.execute(
          sql.addColumn(placement.name(), design.table().column(column.name()).orNull()));
    }
    progress.notice("Added %s to %s in `%s`".formatted(names, placement.name(), session.name()));
  }

  boolean wasCreated(TableName table) {
    return created.contains(table);
  }

  /** Within the transaction, once the rows are in: completes new tables, and records the claims. */
  void beforeCommit() throws SQLException {
    if (sql.hasTransactionalDdl()) {
      finish(placements.stream().filter(p -> wasCreated(p.name())).toList());
    }
    Set<TableName> filled = session.filled(placements.stream().map(Placement::name).toList());
    for (Placement placement : placements) {
      String definition = placement.plan().definition();
      save(
          placement,
          placement
              .claim()
              .with(definition, filled.contains(placement.name()), isUnfinished(placement)));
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
        && (wasCreated(placement.name()) || placement.claim().unfinished());
  }

  private void finish(List<Placement> tables) throws SQLException {
    List<TableName> resumed =
        tables.stream().map(Placement::name).filter(t -> !wasCreated(t)).toList();
    List<ForeignKey> foreignKeys = session.catalog().foreignKeys(resumed);
    List<String> references = new ArrayList<>();
    for (Placement placement : tables) {
      TableDesign design = design(placement);
      CatalogTable old = wasCreated(placement.name()) ? null : placement.table();
      try {
        session.execute(old == null ? design.addKey() : List.of());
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
