package dev.rowferry.agent.subset;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.KeySet;
import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.read.DatabaseSnapshot;
import dev.rowferry.agent.read.RowSource;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.proto.job.Subset;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Some rows of a database with all that they refer to, as of one snapshot. The job is checked when
 * it opens; the rows are picked when the first is asked for, and wait on disk.
 */
public final class SubsetSnapshot implements SourceSnapshot {
  private final DatabaseSnapshot database;
  private final Subset subset;
  private final Routes routes;
  private final List<Link> relations;
  private final Lookups lookups;
  private final Path scratch;
  private final Map<TableName, TableSchema> schemas = new LinkedHashMap<>();
  private final Picked picked;
  private boolean walked;

  private SubsetSnapshot(
      DatabaseSnapshot database,
      Subset subset,
      SubsetPlanner planner,
      Lookups lookups,
      Path scratch) {
    this.database = database;
    this.subset = subset;
    this.lookups = lookups;
    this.scratch = scratch;
    routes = planner.routes();
    relations = planner.relations();
    Set<TableName> chosenKeys = new HashSet<>();
    database
        .tables()
        .forEach(
            (schema, options) -> {
              schemas.put(schema.name(), schema);
              if (!options.key().isEmpty()) {
                chosenKeys.add(schema.name());
              }
            });
    picked = new Picked(schemas.values(), chosenKeys, scratch);
  }

  public static SubsetSnapshot open(Database database, Source source, Path scratch) {
    Subset subset = requireNonNull(source.subset());
    SubsetPlanner planner = new SubsetPlanner(source);
    DatabaseSnapshot all = DatabaseSnapshot.open(database, planner);
    Lookups lookups = new Lookups(all, database.dialect().statements());
    SubsetSnapshot snapshot = new SubsetSnapshot(all, subset, planner, lookups, scratch);
    try {
      lookups.checkRoot(snapshot.schema(planner.routes().root()), subset);
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
    return snapshot;
  }

  @Override
  public Map<TableSchema, SourceTable> tables() {
    return database.tables();
  }

  @Override
  public Map<TableName, List<Reference>> undeclaredReferences() {
    return relations.stream()
        .collect(
            Collectors.groupingBy(
                Link::child, Collectors.mapping(Link::reference, Collectors.toList())));
  }

  @Override
  public RowSource rows(TableName table) {
    if (routes.whole().contains(table)) {
      return database.rows(table);
    }
    return new RowSource() {
      @Override
      public void scan(Consumer<RowBatch> sink) {
        picked().rows(table).replay(sink);
      }

      @Override
      public void read(RowBatch keys, Consumer<RowBatch> sink) {
        KeySet wanted = new KeySet(keys.types(), new KeySet.Budget(Long.MAX_VALUE));
        int[] all = IntStream.range(0, keys.width()).toArray();
        IntStream.range(0, keys.size()).forEach(row -> wanted.add(keys, all, row));
        int[] key = schema(table).keyIndexes();
        scan(rows -> sink.accept(rows.filter(row -> wanted.indexOf(rows, key, row) >= 0)));
      }
    };
  }

  public SubsetCount count(TableName table) {
    if (routes.whole().contains(table)) {
      return new SubsetCount(Map.of(SubsetCount.WHOLE, lookups.count(table)));
    }
    Map<String, Long> reasons = picked().reasons(table);
    if (!reasons.isEmpty()) {
      return new SubsetCount(reasons);
    }
    Optional<Step> first = routes.steps().stream().filter(s -> s.to().equals(table)).findFirst();
    return new SubsetCount(
        Map.of(table.equals(routes.root()) ? SubsetCount.ROOT : first.orElseThrow().reason(), 0L));
  }

  private Picked picked() {
    if (!walked) {
      try (Walk walk = new Walk(routes, schemas, lookups, picked, scratch)) {
        walk.run(subset);
      }
      walked = true;
    }
    return picked;
  }

  private TableSchema schema(TableName table) {
    return requireNonNull(schemas.get(table));
  }

  @Override
  public Sessions.Isolation isolation() {
    return database.isolation();
  }

  @Override
  public String address() {
    return database.address();
  }

  @Override
  public void close() {
    picked.close();
    database.close();
  }
}
