package dev.rowferry.agent.subset;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.KeySet;
import dev.rowferry.agent.work.Shelf;
import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.proto.job.Subset;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Picks a subset's rows. Each row that is read leaves values for the steps that lead on from it,
 * and each step asks the source for the rows that have its values, until no step has a new one.
 */
final class Walk implements AutoCloseable {
  /** A step's values, as far as they can be told from another's by their bytes. */
  private record Group(TableName table, List<String> columns, Role role, List<String> encodings) {}

  /** Past this many statements, one scan is quicker than asking by columns that have no index. */
  private static final int UNINDEXED_STATEMENTS = 2;

  private final Routes routes;
  private final Map<TableName, TableSchema> schemas;
  private final Lookups source;
  private final Picked picked;
  private final Path scratch;
  private final SpillFile file;
  private final Seen asked;
  private final List<Step> steps;
  private final Map<TableName, List<Step>> stepsTo;
  private final Map<Step, Shelf> waiting = new HashMap<>();
  private final Map<Group, Integer> groups = new HashMap<>();

  Walk(
      Routes routes,
      Map<TableName, TableSchema> schemas,
      Lookups source,
      Picked picked,
      Path scratch) {
    this.routes = routes;
    this.schemas = schemas;
    this.source = source;
    this.picked = picked;
    this.scratch = scratch;
    file = new SpillFile(scratch);
    asked = new Seen(scratch, Seen.MEMORY_BYTES);
    steps = routes.steps();
    stepsTo = steps.stream().collect(Collectors.groupingBy(Step::to));
  }

  void run(Subset subset) {
    TableSchema root = schema(routes.root());
    source.root(root, subset, arrival(root, Role.DESCENDANT, SubsetCount.ROOT));
    for (TableName name : routes.whole()) {
      if (!routes.from(name, Role.PARENT).isEmpty()) {
        source.all(schema(name), rows -> leadOn(schema(name), Role.PARENT, rows));
      }
    }
    while (!waiting.isEmpty()) {
      Step step = steps.stream().filter(waiting::containsKey).findFirst().orElseThrow();
      take(step, requireNonNull(waiting.remove(step)));
    }
  }

  private void take(Step step, Shelf values) {
    TableSchema table = schema(step.to());
    List<Column> columns = boundColumns(step);
    int most = source.valuesAtOnce(columns.size());
    if (values.rows() > (long) most * UNINDEXED_STATEMENTS && scanServes(table, columns)) {
      scan(step, values);
      return;
    }
    BatchBuilder gathered =
        new BatchBuilder(
            columns.stream().map(Column::type).toList(),
            batch -> {
              for (int from = 0; from < batch.size(); from += most) {
                int to = Math.min(batch.size(), from + most);
                source.matching(
                    table, columns, batch, from, to, arrival(table, step.role(), step.reason()));
              }
            });
    values.replay(
        batch -> IntStream.range(0, batch.size()).forEach(i -> gathered.addRow(batch, i)));
    gathered.flush();
  }

  /** The columns to ask by, under the types of the values, which may not fit their own. */
  private List<Column> boundColumns(Step step) {
    TableSchema from = schema(step.isDown() ? step.link().parent() : step.link().child());
    return IntStream.range(0, step.toColumns().size())
        .mapToObj(i -> from.column(step.fromColumns().get(i)).named(step.toColumns().get(i)))
        .toList();
  }

  // Only the source knows which texts are equal, so those are always left to it.
  private static boolean scanServes(TableSchema table, List<Column> asked) {
    List<String> names = asked.stream().map(Column::name).toList();
    boolean indexed =
        Stream.concat(Stream.of(table.key()), table.indexes().stream().map(Index::columns))
            .anyMatch(index -> !index.isEmpty() && names.contains(index.get(0)));
    return !indexed
        && asked.stream()
            .allMatch(
                column ->
                    hasOneSpelling(column.type())
                        && encoding(column).equals(encoding(table.column(column.name()))));
  }

  private static boolean hasOneSpelling(LogicalType type) {
    return switch (type.kind()) {
      case INTEGER, UUID, DATE -> true;
      case DECIMAL -> type.size() != LogicalType.UNBOUNDED;
      default -> false;
    };
  }

  private void scan(Step step, Shelf values) {
    TableSchema table = schema(step.to());
    int[] all = IntStream.range(0, step.toColumns().size()).toArray();
    int[] columns = indexes(table, step.toColumns());
    try (Seen wanted = new Seen(scratch, Seen.MEMORY_BYTES)) {
      values.replay(
          batch -> IntStream.range(0, batch.size()).forEach(i -> wanted.add(0, batch, all, i)));
      Consumer<RowBatch> sink = arrival(table, step.role(), step.reason());
      source.all(
          table, rows -> sink.accept(rows.filter(row -> wanted.contains(0, rows, columns, row))));
    }
  }

  /** Takes the rows of one statement. */
  private Consumer<RowBatch> arrival(TableSchema table, Role role, String reason) {
    Consumer<RowBatch> keep =
        routes.whole().contains(table.name()) ? rows -> {} : picked.statement(table, reason);
    return rows -> {
      keep.accept(rows);
      settle(table, role, rows);
      leadOn(table, role, rows);
    };
  }

  /** Spares these rows from being asked for again as parents. */
  private void settle(TableSchema table, Role role, RowBatch rows) {
    Set<Integer> settled = new HashSet<>();
    for (Step step : stepsTo.getOrDefault(table.name(), List.of())) {
      if (step.isDown() || !role.covers(step.role()) || !picked.isUnique(table, step.toColumns())) {
        continue;
      }
      int group = group(step, table, step.toColumns());
      if (settled.add(group)) {
        int[] columns = indexes(table, step.toColumns());
        for (int row = 0; row < rows.size(); row++) {
          asked.add(group, rows, columns, row);
        }
      }
    }
  }

  private void leadOn(TableSchema table, Role role, RowBatch rows) {
    for (Step step : routes.from(table.name(), role)) {
      int group = group(step, table, step.fromColumns());
      RowBatch values = rows.project(indexes(table, step.fromColumns()));
      int[] all = IntStream.range(0, values.width()).toArray();
      // A reference with a NULL in it names no row.
      RowBatch fresh =
          values.filter(
              row -> !KeySet.hasNull(values, all, row) && asked.add(group, values, all, row));
      if (fresh.size() > 0) {
        waiting.computeIfAbsent(step, taken -> new Shelf(file)).add(fresh);
      }
    }
  }

  private int group(Step step, TableSchema holder, List<String> columns) {
    List<String> encodings = columns.stream().map(name -> encoding(holder.column(name))).toList();
    Group group = new Group(step.to(), step.toColumns(), step.role(), encodings);
    groups.putIfAbsent(group, groups.size());
    return requireNonNull(groups.get(group));
  }

  private static String encoding(Column column) {
    LogicalType type = column.type();
    return type.kind() + "/" + type.scale() + "/" + type.isLong();
  }

  private static int[] indexes(TableSchema table, List<String> columns) {
    return columns.stream().mapToInt(table::indexOf).toArray();
  }

  private TableSchema schema(TableName table) {
    return requireNonNull(schemas.get(table));
  }

  @Override
  public void close() {
    asked.close();
    file.close();
  }
}
