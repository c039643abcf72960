package dev.rowferry.agent.apply;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The statements that make a target's tables, for a person to read or to run. */
public final class Script {
  /** What is done about a table that is already there. */
  public enum Existing {
    KEEP,
    RECREATE
  }

  private Script() {}

  /** For an engine, without a server. */
  public static List<String> of(List<TargetPlan> plans, Dialect dialect, Existing existing) {
    Statements sql = dialect.statements();
    List<TableName> names = plans.stream().map(plan -> TableDesign.name(plan, sql)).toList();
    return statements(
        sql,
        schemas(names),
        existing == Existing.RECREATE ? names : List.of(),
        TableDesign.of(plans, names, dialect, Set.of()));
  }

  /** For every table, whether the target has it or not. */
  public static List<String> of(List<TargetPlan> plans, Database database, Existing existing) {
    return Session.borrow(
        database, "look at the tables", session -> forServer(session, plans, existing, false));
  }

  /** Runs and returns the statements for the tables that are missing, or that are to be remade. */
  public static List<String> execute(List<TargetPlan> plans, Database database, Existing existing) {
    return Session.borrow(
        database,
        "run the script",
        session -> {
          List<String> script = forServer(session, plans, existing, existing == Existing.KEEP);
          session.connection().setAutoCommit(false);
          session.execute(script);
          session.connection().commit();
          return script;
        });
  }

  private static List<String> forServer(
      Session session, List<TargetPlan> plans, Existing existing, boolean onlyMissing)
      throws SQLException {
    Catalog catalog = session.catalog();
    List<TableName> names = Survey.names(session, plans);
    Set<TableName> there = catalog.describe(names).keySet();
    List<String> schemas = new ArrayList<>();
    for (String schema : schemas(names)) {
      if (!catalog.hasSchema(schema)) {
        schemas.add(schema);
      }
    }
    List<TableName> dropped = new ArrayList<>();
    if (existing == Existing.RECREATE) {
      List<ForeignKey> keys = catalog.foreignKeys(there);
      Set<TableName> left = new HashSet<>(there);
      names.forEach(name -> childrenFirst(name, keys, left, dropped));
    }
    return statements(
        session.sql(),
        schemas,
        dropped,
        TableDesign.of(plans, names, session.database().dialect(), catalog.userTypes()).stream()
            .filter(design -> !onlyMissing || !there.contains(design.name()))
            .toList());
  }

  private static void childrenFirst(
      TableName table, List<ForeignKey> keys, Set<TableName> left, List<TableName> order) {
    if (left.remove(table)) {
      keys.stream()
          .filter(key -> key.parent().equals(table))
          .forEach(key -> childrenFirst(key.child(), keys, left, order));
      order.add(table);
    }
  }

  private static List<String> schemas(List<TableName> names) {
    return names.stream().map(TableName::schema).filter(Objects::nonNull).distinct().toList();
  }

  private static List<String> statements(
      Statements sql, List<String> schemas, List<TableName> dropped, List<TableDesign> designs) {
    return Stream.of(
            schemas.stream().map(sql::createSchema),
            dropped.stream().map(sql::dropTable),
            designs.stream()
                .flatMap(
                    d -> Stream.concat(Stream.of(d.create()), d.addIndexes(List.of()).stream())),
            designs.stream().flatMap(design -> design.addReferences(List.of()).stream()))
        .flatMap(statements -> statements)
        .toList();
  }
}
