package dev.rowferry.agent.plan;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.shape.KeyFate;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.shape.Shapes;
import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.OtherRows;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.proto.job.TargetTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns one of a job's targets, and a log's tables, into plans. It reads nothing. */
public final class TargetPlanner {
  private static final int SCOPE_CHARACTERS = 64;

  private TargetPlanner() {}

  /**
   * Refuses names that match none of the tables. Only a first run can be so strict: later, the
   * table may have vanished from the source.
   */
  public static void checkNames(TargetSpec target, List<TableSchema> tables) {
    List<TableName> names = tables.stream().map(TableSchema::name).toList();
    Stream.concat(target.only().stream(), target.tables().stream().map(TargetTable::name))
        .filter(typed -> names.stream().noneMatch(name -> NameMatch.matches(typed, name)))
        .findFirst()
        .ifPresent(
            typed -> {
              throw new InvalidInput(
                  "The target `%s` names the table `%s`, which the job does not read"
                      .formatted(target.connection(), typed),
                  Names.suggest(typed, names.stream().map(TableName::toString).toList()));
            });
  }

  public static List<TargetPlan> plan(
      TargetSpec target, List<TableSchema> tables, Supplier<MaskSecret> secret) {
    Map<TableName, TargetOptions> chosen = choose(target, tables);
    Shapes shapes = new Shapes(secret);
    for (TableSchema table : tables) {
      TargetOptions options = chosen.get(table.name());
      if (options != null) {
        shapes.add(table, options.shaping());
      }
    }
    return shapes.compile().stream()
        .map(shape -> plan(shape, requireNonNull(chosen.get(shape.input().name()))))
        .toList();
  }

  /**
   * Whether the net effect of several logs gives what they would give one by one. It does not plan,
   * since the shaping may name a column that only a later log has.
   */
  public static boolean folds(TargetSpec target, List<TableSchema> tables) {
    return choose(target, tables).values().stream().allMatch(OptionSteps::fold);
  }

  /** Whether logs are to be folded only to get past one that fails. */
  public static boolean wantsEachLog(TargetSpec target, List<TableSchema> tables) {
    return choose(target, tables).values().stream().anyMatch(TargetPlan::writesChangeFiles);
  }

  private static Map<TableName, TargetOptions> choose(TargetSpec target, List<TableSchema> tables) {
    List<TableName> names = tables.stream().map(TableSchema::name).toList();
    Map<TableName, TargetOptions> exact = new HashMap<>();
    for (TargetTable table : target.tables()) {
      NameMatch.findTable(table.name(), names).ifPresent(name -> exact.put(name, table.options()));
    }
    Map<TableName, TargetOptions> chosen = new LinkedHashMap<>();
    for (TableName name : names) {
      if (target.only().isEmpty()
          || target.only().stream().anyMatch(typed -> NameMatch.matches(typed, name))) {
        chosen.put(name, exact.containsKey(name) ? exact.get(name) : byPattern(target, name));
      }
    }
    return chosen;
  }

  private static TargetOptions byPattern(TargetSpec target, TableName name) {
    return target.tables().stream()
        .filter(table -> NameMatch.isPattern(table.name()) && NameMatch.matches(table.name(), name))
        .map(TargetTable::options)
        .findFirst()
        .orElse(target.defaults());
  }

  private static TargetPlan plan(Shape shape, TargetOptions options) {
    OptionSteps steps = new OptionSteps(shape.output(), options);
    steps.check();
    TableSchema input = steps.schema();
    if (shape.keyFate() == KeyFate.COMPUTED) {
      throw new InvalidInput(
          "A target's `set` changes the key of "
              + input.name()
              + " in a way that could merge two rows",
          "Set it on the source table, where a repeated key is noticed");
    }
    if (input.key().isEmpty() && options.otherRows() == OtherRows.KEEP) {
      throw new InvalidInput(
          "The table " + input.name() + " has no key, so its rows cannot be told from others",
          "Name its `key`, or use `scope` in place of `other_rows: keep`");
    }
    List<Column> columns = new ArrayList<>(input.columns());
    List<String> key = new ArrayList<>(input.key());
    List<ColumnVector> constants = new ArrayList<>();
    options
        .scope()
        .forEach(
            (name, value) -> {
              if (NameMatch.find(name, columns, Column::name).isPresent()) {
                throw new InvalidInput(
                    "`scope` adds the column " + name + ", which " + input.name() + " already has",
                    "Choose another name, or take the column out with `drop`");
              }
              LogicalType type = LogicalType.text(Math.max(SCOPE_CHARACTERS, value.length()));
              columns.add(new Column(name, type, false, null));
              if (!input.key().isEmpty()) {
                key.add(name);
              }
              constants.add(new ColumnVector(type));
              ValueParser.add(constants.get(constants.size() - 1), value);
            });
    boolean scoped = !constants.isEmpty();
    // What is unique in one source is not so among several.
    TableSchema schema =
        new TableSchema(
            into(input.name(), options),
            input.engine(),
            columns,
            key,
            input.indexes().stream().map(i -> scoped ? new Index(i.columns(), false) : i).toList(),
            scoped ? List.of() : input.references());
    return new TargetPlan(
        shape,
        schema,
        options,
        scoped ? new RowBatch(constants.toArray(ColumnVector[]::new)) : null);
  }

  private static TableName into(TableName source, TargetOptions options) {
    if (options.into() == null) {
      return options.schema() == null ? source : new TableName(options.schema(), source.name());
    }
    TableName into = NameMatch.parse(options.into());
    return into.schema() == null ? new TableName(options.schema(), into.name()) : into;
  }
}
