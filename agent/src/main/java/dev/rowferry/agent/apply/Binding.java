package dev.rowferry.agent.apply;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.convert.BadRow;
import dev.rowferry.agent.convert.Conversion;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A plan's columns, tied to those of the table that they go into. */
final class Binding {
  private final String target;
  private final TargetPlan plan;
  private final CatalogTable table;
  private final List<Column> columns = new ArrayList<>();
  private final List<Conversion> conversions = new ArrayList<>();
  private final int[] written;
  private final int[] key;
  private @Nullable SoftDelete softDelete;

  Binding(String target, TargetPlan plan, CatalogTable table, TypeMappings types) {
    this.target = target;
    this.plan = plan;
    this.table = table;
    TableSchema schema = plan.schema();
    IntStream.Builder sources = IntStream.builder();
    for (int i = 0; i < schema.columns().size(); i++) {
      Column from = schema.columns().get(i);
      Column to =
          types.receiving(find(from.name(), schema, table.columns()).orElseThrow(), from.type());
      if (from.name().equals(plan.options().softDelete())) {
        softDelete = new SoftDelete(to);
        refuseIf(
            !softDelete.isUsable() || table.generated().contains(to.name()),
            to,
            "must be a flag, or a time that may be NULL, to serve `soft_delete`");
      }
      if (table.generated().contains(to.name())) {
        refuseIf(schema.key().contains(from.name()), to, "is generated, so it cannot be the key");
        continue;
      }
      refuseIf(from.type().isBinary() && !to.type().isBinary(), to, "cannot hold binary values");
      sources.add(i);
      columns.add(to);
      // A NULL that stands for the target's own value is never written.
      Column taken =
          plan.options().keepOnNull() && !schema.key().contains(from.name()) ? to.orNull() : to;
      conversions.add(new Conversion(taken, types.limits(to), plan.options().allowLoss()));
    }
    written = sources.build().toArray();
    key = IntStream.of(schema.keyIndexes()).map(i -> Arrays.binarySearch(written, i)).toArray();
  }

  /** The target's column of this name; in another case only if no other column wants it. */
  static Optional<Column> find(String name, TableSchema schema, List<Column> target) {
    return NameMatch.find(name, target, Column::name)
        .filter(found -> found.name().equals(name) || schema.indexOf(found.name()) < 0);
  }

  private void refuseIf(boolean condition, Column column, String reason) {
    if (condition) {
      throw new Failure(
          "The column %s.%s of `%s` %s".formatted(table.name(), column.name(), target, reason),
          "Change the target's column, or the job's `key` or `drop`");
    }
  }

  TargetPlan plan() {
    return plan;
  }

  CatalogTable table() {
    return table;
  }

  /** The target's columns that are written. */
  List<Column> columns() {
    return columns;
  }

  @Nullable SoftDelete softDelete() {
    return softDelete;
  }

  List<Column> key() {
    return IntStream.of(key).mapToObj(columns::get).toList();
  }

  /** The key columns in which values that differ may yet be equal to the target. */
  List<Column> looseKey() {
    return key().stream()
        .filter(c -> c.type().isText() || c.type().equals(LogicalType.DECIMAL))
        .toList();
  }

  /** Whether keys that differ in the log may be equal in the target. */
  boolean keysMayMerge() {
    List<LogicalType> from = plan.schema().keyTypes();
    return !looseKey().isEmpty()
        || !plan.options().allowLoss().isEmpty()
        || IntStream.range(0, key.length)
            .anyMatch(i -> from.get(i).kind() != columns.get(key[i]).type().kind());
  }

  List<Column> identities() {
    return columns.stream().filter(column -> table.identities().contains(column.name())).toList();
  }

  /** That the rows with this alias are within the job's scope. */
  Sql scope(String alias, Statements sql) {
    Sql.Builder condition = Sql.builder().add(Move.ALL_ROWS);
    RowBatch values = plan.scope();
    for (int i = 0; values != null && i < values.width(); i++) {
      int index = columns.size() - values.width() + i;
      ColumnVector value = convert(index, values.column(i), row -> "`scope`");
      condition
          .add(" AND " + alias + sql.quote(columns.get(index).name()) + " = ")
          .add(new Sql.Value(columns.get(index), value, 0));
    }
    return condition.build();
  }

  /** A shaped batch, as {@link #columns} or as {@link #key}. */
  RowBatch convert(Change change, RowBatch batch) {
    ColumnVector[] converted =
        new ColumnVector[change == Change.UPSERT ? written.length : key.length];
    for (int i = 0; i < converted.length; i++) {
      int index = change == Change.UPSERT ? i : key[i];
      ColumnVector values =
          softDelete != null && columns.get(index).equals(softDelete.column())
              ? softDelete.live(batch.size())
              : batch.column(change == Change.UPSERT ? written[i] : i);
      converted[i] = convert(index, values, row -> describeKey(change, batch, row));
    }
    return new RowBatch(converted);
  }

  /** Leaves out the rows that cannot be converted, and tells of each. */
  Converted convertFit(Change change, RowBatch shaped, BiConsumer<Integer, Failure> bad) {
    try {
      return new Converted(shaped, convert(change, shaped));
    } catch (Failure e) {
      BitSet unfit = new BitSet();
      findUnfit(change, shaped, 0, bad.andThen((row, failure) -> unfit.set(row)));
      RowBatch fit = shaped.filter(row -> !unfit.get(row));
      return new Converted(fit, convert(change, fit));
    }
  }

  private void findUnfit(
      Change change, RowBatch rows, int first, BiConsumer<Integer, Failure> bad) {
    try {
      convert(change, rows);
    } catch (Failure e) {
      int half = rows.size() / 2;
      if (half == 0) {
        bad.accept(first, e);
      } else {
        findUnfit(change, rows.filter(row -> row < half), first, bad);
        findUnfit(change, rows.filter(row -> row >= half), first + half, bad);
      }
    }
  }

  private ColumnVector convert(int index, ColumnVector values, IntFunction<String> keyOfRow) {
    try {
      return conversions.get(index).apply(values);
    } catch (BadRow e) {
      Column column = columns.get(index);
      throw new Failure(
          "Cannot write %s.%s, of type %s, in `%s`: a value %s"
              .formatted(table.name(), column.name(), column.nativeType(), target, e.reason()),
          e.remedy(),
          keyOfRow.apply(e.row()),
          e);
    }
  }

  /** The key of a row of a shaped batch, or its first columns if the table has none. */
  String describeKey(Change change, RowBatch batch, int row) {
    TableSchema schema = plan.schema();
    if (change == Change.UPSERT && key.length > 0) {
      return "key " + schema.describeKey(batch, row);
    }
    int[] first =
        IntStream.range(0, key.length > 0 ? key.length : Math.min(3, batch.width())).toArray();
    return key.length > 0
        ? "key " + Keys.describe(batch, first, schema.key(), row)
        : "row " + Keys.describe(batch, first, schema.columnNames(), row);
  }

  /** The server would not take a row, which is named if it could be found. */
  Failure refused(Database database, @Nullable String row, SQLException error) {
    String words = database.detail(error);
    String column =
        table.columnNames().stream()
            .filter(
                name ->
                    Pattern.compile(
                            "(?i:column) (?:\\S+\\.)?[`'\"]?" + Pattern.quote(name) + "(?!\\w)")
                        .matcher(words)
                        .find())
            .findFirst()
            .map(name -> "." + name)
            .orElse("");
    boolean unique = database.classify(error) == SqlFault.UNIQUE;
    return new Failure(
        "Cannot write %s%s in `%s`: %s"
            .formatted(
                table.name(),
                column,
                target,
                unique
                    ? "two rows would be the same in its key or a unique index"
                    : "the server refuses a row"),
        unique
            ? "Mend the rows, or give the columns a collation that tells them apart"
            : "Mend the row at the source, or change the target's column or constraint",
        row == null ? words : row + ": " + words,
        error);
  }
}
