package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.Alterations;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.plan.DeleteGuard;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.proto.job.OtherRows;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.TableSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes a table that is there follow its source's columns and key. Every step can be repeated. */
final class TableDrift {
  private record Alteration(Column from, Column to) {}

  private final Session session;
  private final Placement placement;
  private final TableDesign design;
  private final Alterations alterations;
  private final TableSchema schema;
  private final WrittenColumns before;
  private final List<Alteration> altered = new ArrayList<>();
  private final List<Column> vanished = new ArrayList<>();
  private CatalogTable table;
  private boolean awaitsKey;

  TableDrift(Session session, Placement placement, TableDesign design) {
    this.session = session;
    this.placement = placement;
    this.design = design;
    alterations = session.alterations();
    schema = placement.plan().schema();
    before = placement.claim().written();
    table = requireNonNull(placement.table());
    List<Column> written = new ArrayList<>();
    for (Column column : schema.columns()) {
      Binding.find(column.name(), schema, table.columns())
          .ifPresent(
              found -> {
                written.add(found);
                compare(column, found);
              });
    }
    for (String name : before.columns().keySet()) {
      NameMatch.find(name, table.columns(), Column::name)
          .filter(column -> !written.contains(column))
          .ifPresent(vanished::add);
    }
  }

  private void compare(Column source, Column target) {
    WrittenColumns.Written was = before.columns().get(source.name());
    if (was == null || table.generated().contains(target.name())) {
      return;
    }
    Column typed =
        was.type().equals(WrittenColumns.Written.of(source).type())
            ? target
            : widened(source, target);
    boolean nullable =
        target.nullable()
            || (source.nullable()
                && !was.nullable()
                && !table.identities().contains(target.name()));
    Column to = new Column(target.name(), typed.type(), nullable, typed.nativeType());
    if (!to.equals(target)) {
      altered.add(new Alteration(target, to));
    }
  }

  private Column widened(Column source, Column target) {
    Column fresh = design.table().column(source.name());
    if (alterations.widens(target, fresh)) {
      return fresh;
    }
    LogicalType type = Widening.of(target.type(), fresh.type());
    if (type.equals(target.type())
        || Widening.of(target.type(), source.type()).equals(target.type())) {
      return target;
    }
    List<String> key =
        table.primaryKey().contains(target.name()) ? List.of(target.name()) : List.of();
    Column wider =
        type.equals(fresh.type())
            ? fresh
            : session.declare(List.of(new Column(target.name(), type)), key).get(0);
    // The engine may have no type that holds both, and then a value that does not fit is refused.
    return Widening.of(wider.type(), target.type()).equals(wider.type()) ? wider : target;
  }

  /** What has drifted, each as a clause. */
  List<String> describe() {
    List<String> changes = new ArrayList<>();
    placement
        .missingColumns()
        .forEach(column -> changes.add("the column " + column.name() + " is new"));
    for (Alteration one : altered) {
      changes.add(
          Objects.equals(one.from().nativeType(), one.to().nativeType())
              ? one.to().name() + " may now be NULL"
              : "%s is widened from %s to %s"
                  .formatted(one.to().name(), one.from().nativeType(), one.to().nativeType()));
    }
    vanished.forEach(
        column -> changes.add("the column " + column.name() + " is gone from the source"));
    if (placement.isRekeyed() && !hasKey(schema.key())) {
      changes.add("the key is now (" + String.join(", ", schema.key()) + ")");
    }
    return changes;
  }

  /**
   * {@code unfinished} records, where DDL commits, that the table is about to be without its key.
   */
  void follow(Builder.Step unfinished) throws SQLException {
    design.checkNames(placement.missingColumns());
    for (Column column : placement.missingColumns()) {
      session.execute(
          session.sql().addColumn(table.name(), design.table().column(column.name()).orNull()));
    }
    for (Alteration one : altered) {
      if (!Objects.equals(one.from().nativeType(), one.to().nativeType())) {
        reload();
        alterations.alterColumn(
            table, one.from(), one.from().nullable() ? one.to() : one.to().notNull());
      }
    }
    reload();
    if (placement.isRekeyed() && hasOldKey()) {
      awaitsKey = !key().isEmpty() && !suitsKey();
      if (awaitsKey) {
        unfinished.run();
      }
      alterations.replaceKey(table, awaitsKey ? List.of() : key());
      reload();
    }
    // Last, because a column of the old key could not be NULL until now.
    for (Column column :
        Stream.concat(
                vanished.stream(), altered.stream().map(Alteration::to).filter(Column::nullable))
            .toList()) {
      String name = column.name();
      if (!table.column(name).nullable()
          && !table.primaryKey().contains(name)
          && !table.identities().contains(name)
          && !table.generated().contains(name)) {
        alterations.alterColumn(table, table.column(name), table.column(name).orNull());
      }
    }
  }

  private void reload() throws SQLException {
    table = requireNonNull(session.catalog().describe(List.of(table.name())).get(table.name()));
  }

  /** The new key in the table's own spelling. */
  private List<String> key() {
    return key(schema, table);
  }

  static List<String> key(TableSchema schema, CatalogTable table) {
    return schema.key().stream()
        .map(name -> Binding.find(name, schema, table.columns()).orElseThrow().name())
        .toList();
  }

  private boolean hasKey(List<String> key) {
    return table.primaryKey().size() == key.size()
        && key.stream()
            .allMatch(name -> NameMatch.find(name, table.primaryKey(), n -> n).isPresent());
  }

  /** A key that the table's owner chose, or that other tables refer to, is left as it is. */
  private boolean hasOldKey() throws SQLException {
    return (hasKey(before.key())
            || (table.primaryKey().isEmpty() && placement.claim().unfinished()))
        && session.catalog().foreignKeys(List.of(table.name())).stream()
            .noneMatch(key -> key.parent().equals(table.name()));
  }

  /** Whether the rows that the table has are told apart by the new key. */
  private boolean suitsKey() throws SQLException {
    Statements sql = session.sql();
    String nulls =
        key().stream().map(name -> " OR COUNT(" + sql.quote(name) + ") = 0").collect(joining());
    return 0
        == session.count(
            Sql.of(
                "(SELECT COUNT(*) AS n FROM %s GROUP BY %s HAVING COUNT(*) > 1%s) clashes"
                    .formatted(sql.table(table.name()), sql.names(key()), nulls)));
  }

  /** Whether the table has no key until its old rows have been replaced. */
  boolean awaitsKey() {
    return awaitsKey;
  }

  /** Within the transaction, removes the rows that the new key cannot match with the snapshot's. */
  void removeOldRows(TableHeader header, long newRows, RunOptions options) throws SQLException {
    TargetOptions job = placement.plan().options();
    if (header.content() != Content.SNAPSHOT
        || header.partial()
        || job.operation() != Operation.MIRROR
        || job.otherRows() == OtherRows.KEEP
        || job.softDelete() != null
        || !job.scope().isEmpty()) {
      throw new Failure(
          "The key of %s is now (%s), which does not tell apart the rows that `%s` keeps"
              .formatted(table.name(), String.join(", ", key()), session.name()),
          "Give those rows values for the new key, or remove them, and run the job again");
    }
    long old = session.execute("DELETE FROM " + session.sql().table(table.name()));
    if (!header.deletesConfirmed()
        && !options.has(RunOptions.Flag.ALLOW_DELETES, placement.plan().name())) {
      DeleteGuard.check(
          table.name() + " in `" + session.name() + "`", old - newRows, old, header.maxDeletes());
    }
  }
}
