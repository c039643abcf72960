package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.plan.Selection;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Create;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds where each plan's table is in a target, and whether the writer may write it. */
final class Survey {
  private final Session session;
  private final WriterId writer;
  private final RunOptions options;

  Survey(Session session, WriterId writer, RunOptions options) {
    this.session = session;
    this.writer = writer;
    this.options = options;
  }

  List<Placement> take(List<TargetPlan> plans, List<Claim> claims) throws SQLException {
    List<TableName> names = names(session, plans);
    Map<TableName, CatalogTable> tables = session.catalog().describe(names);
    Set<TableName> filled = session.filled(names.stream().filter(tables::containsKey).toList());
    Map<String, List<Claim>> byTable = claims.stream().collect(Collectors.groupingBy(Claim::table));
    List<Placement> placements = new ArrayList<>();
    for (int i = 0; i < plans.size(); i++) {
      TableName name = names.get(i);
      List<Claim> onTable = byTable.getOrDefault(Fingerprint.of(name), List.of());
      placements.add(place(plans.get(i), name, tables.get(name), filled.contains(name), onTable));
    }
    return placements;
  }

  /** Each plan's table: the one that is there under its name, in any case, or else a new one. */
  static List<TableName> names(Session session, List<TargetPlan> plans) throws SQLException {
    Catalog catalog = session.catalog();
    List<TableName> wanted =
        plans.stream()
            .map(plan -> TableDesign.name(plan, session.sql()))
            .map(name -> catalog.name(name.schema(), name.name()))
            .toList();
    Map<Optional<String>, List<TableName>> listed = new HashMap<>();
    Map<TableName, TargetPlan> taken = new LinkedHashMap<>();
    for (int i = 0; i < plans.size(); i++) {
      TableName name = wanted.get(i);
      Optional<String> schema = Optional.ofNullable(name.schema());
      if (!listed.containsKey(schema)) {
        listed.put(schema, catalog.list(name.schema()).stream().map(Catalog.Entry::name).toList());
      }
      TableName found =
          NameMatch.find(name.name(), requireNonNull(listed.get(schema)), TableName::name)
              .filter(other -> !wanted.contains(other))
              .orElse(name);
      TargetPlan rival = taken.put(found, plans.get(i));
      if (rival != null) {
        throw new InvalidInput(
            "Both %s and %s would go into the table %s of `%s`"
                .formatted(rival.name(), plans.get(i).name(), found, session.name()),
            "Give one of them another table with `into`");
      }
      if (Selection.isOwn(found)) {
        throw new InvalidInput(
            "The table " + found + " of `" + session.name() + "` is Rowferry's own",
            "Give the rows another table with `into`");
      }
    }
    return List.copyOf(taken.keySet());
  }

  private Placement place(
      TargetPlan plan,
      TableName name,
      @Nullable CatalogTable table,
      boolean filled,
      List<Claim> all) {
    Claim fresh = Claim.of(plan, name, writer);
    List<Claim> stored =
        all.stream()
            .filter(claim -> claim.id().equals(fresh.id()) || claim.overlaps(fresh))
            .toList();
    if (table == null) {
      Operation operation = plan.options().operation();
      if (operation == Operation.UPDATE || operation == Operation.DELETE) {
        throw new Failure(
            "`%s` has no table %s to %s rows in"
                .formatted(session.name(), name, Names.of(operation)),
            "Name the table with `into`, or check the user's grants");
      }
      if (plan.options().create() == Create.NEVER) {
        throw new Failure(
            "`" + session.name() + "` has no table " + name + ", and the job says `create: never`",
            "Create it, with the script from `rowferry ddl`, or check the user's grants");
      }
      // Claims end with their table.
      return new Placement(plan, name, null, false, fresh, all);
    }
    Optional<Claim> own =
        stored.stream()
            .filter(
                claim -> claim.id().equals(fresh.id()) && claim.writer().id().equals(writer.id()))
            .findFirst();
    if (!options.has(RunOptions.Flag.ADOPT)) {
      for (Claim claim : stored) {
        if (!claim.writer().id().equals(writer.id())) {
          throw new Failure(
              "The table %s of `%s` is claimed by %s"
                  .formatted(name, session.name(), claim.writer().description()),
              "Write to another table with `into`, give each job a `scope`, or take it over with --adopt");
        }
      }
      boolean told = plan.options().otherRows() != null || !fresh.scope().isEmpty();
      if (own.isEmpty() && filled && fresh.mirror() && !told) {
        throw new Failure(
            "The table "
                + name
                + " of `"
                + session.name()
                + "` has rows that this job did not write",
            "Say what becomes of them with `other_rows: keep` or `other_rows: delete`, or make the"
                + " table a mirror with --adopt");
      }
    }
    return new Placement(plan, name, table, filled, own.orElse(fresh), stored);
  }
}
