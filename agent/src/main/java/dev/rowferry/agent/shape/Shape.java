package dev.rowferry.agent.shape;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.agent.shape.expr.RowFault;
import dev.rowferry.agent.shape.expr.Scope;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Shaping;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's compiled shaping: batch in, batch out. Threads may share it. */
public final class Shape {
  private final TableSchema input;
  private final TableSchema output;
  private final @Nullable Formula filter;
  private final List<Slot> slots;
  private final List<Slot> keySlots;
  private final List<Formula> checks;
  private final @Nullable Long limit;
  private final boolean identity;

  /** Rows after shaping, beside the rows that they came from. */
  private record Shaped(RowBatch input, RowBatch output) {}

  Shape(Layout layout, List<Reference> references) {
    input = layout.input();
    Shaping shaping = layout.shaping();
    filter =
        shaping.filter() == null
            ? null
            : Formula.condition(shaping.filter(), layout.scope(), "the filter of " + input.name());
    slots = layout.output();
    keySlots = carried(input.key(), input, slots);
    requireOneToOneMasks(keySlots, "the key");
    List<Index> indexes = new ArrayList<>();
    for (Index index : input.indexes()) {
      List<Slot> indexed = carried(index.columns(), input, slots);
      if (index.unique()) {
        requireOneToOneMasks(indexed, "a unique index");
      }
      if (!indexed.isEmpty()) {
        indexes.add(
            new Index(
                indexed.stream().map(Slot::name).toList(),
                index.unique() && indexed.stream().allMatch(Slot::keepsValuesApart)));
      }
    }
    List<Column> columns =
        slots.stream()
            .map(
                slot ->
                    slot.formula() != null && keySlots.contains(slot)
                        ? slot.column().notNull()
                        : slot.column())
            .toList();
    output =
        new TableSchema(
            input.name(),
            input.engine(),
            columns,
            keySlots.stream().map(Slot::name).toList(),
            indexes,
            references);
    Scope shaped = new Scope(columns, layout.scope().secret());
    checks =
        shaping.check().stream()
            .map(check -> Formula.condition(check, shaped, "a check of " + input.name()))
            .toList();
    limit = shaping.limit();
    identity =
        shaping.equals(Shaping.NONE) && slots.stream().allMatch(slot -> slot.formula() == null);
  }

  /** The output's slots for these input columns, or none if one of them is gone. */
  static List<Slot> carried(List<String> columns, TableSchema input, List<Slot> slots) {
    List<Slot> found =
        columns.stream()
            .map(input::indexOf)
            .filter(index -> index >= 0)
            .flatMap(index -> slots.stream().filter(slot -> slot.source() == index))
            .toList();
    return found.size() == columns.size() ? found : List.of();
  }

  private void requireOneToOneMasks(List<Slot> unique, String what) {
    for (Slot slot : unique) {
      Formula formula = slot.formula();
      for (Formula.MaskUse mask : formula == null ? List.<Formula.MaskUse>of() : formula.masks()) {
        if (!mask.oneToOne()) {
          throw requireNonNull(formula)
              .source()
              .place()
              .invalid(
                  mask.name()
                      + " could give two rows the same "
                      + input.name()
                      + "."
                      + slot.name()
                      + ", which is in "
                      + what,
                  "Use mask_email, mask_digits or mask_date, or mask_hash on a column of 32 characters or more");
        }
      }
    }
  }

  public TableSchema input() {
    return input;
  }

  public TableSchema output() {
    return output;
  }

  /** Whether rows pass as they are. Names in the references may still differ. */
  public boolean isIdentity() {
    return identity;
  }

  public @Nullable Long limit() {
    return limit;
  }

  public boolean hasMasks() {
    return slots.stream().anyMatch(Slot::isMasked) || (filter != null && !filter.masks().isEmpty());
  }

  /** The input columns whose values reach the output, changed or not. */
  public Set<String> columnsSent() {
    List<String> names = input.columnNames();
    return slots.stream()
        .flatMap(
            slot ->
                slot.formula() == null
                    ? Stream.of(slot.source())
                    : slot.formula().columnsRead().stream())
        .map(names::get)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public KeyFate keyFate() {
    if (keySlots.size() < input.key().size()) {
      return KeyFate.DROPPED;
    }
    if (keySlots.stream().allMatch(slot -> slot.formula() == null)) {
      return KeyFate.KEPT;
    }
    return keySlots.stream().allMatch(Slot::keepsValuesApart) ? KeyFate.MAPPED : KeyFate.COMPUTED;
  }

  /** Whether changed rows and deleted keys alone are enough to keep the output right. */
  public boolean takesDeltas() {
    return limit == null && (keyFate() == KeyFate.KEPT || keyFate() == KeyFate.MAPPED);
  }

  /** Changes whenever the same input would give other output, except by another secret. */
  public String fingerprint() {
    return identity
        ? ""
        : List.of(
                filter == null ? "" : filter.source().text(),
                slots.stream()
                    .map(
                        slot ->
                            slot.name()
                                + "="
                                + (slot.formula() == null
                                    ? input.columns().get(slot.source()).name()
                                    : slot.formula().source().text()))
                    .toList(),
                checks.stream().map(Formula::source).toList(),
                String.valueOf(limit))
            .toString();
  }

  /** Every step but the limit. The result may have no rows. */
  public RowBatch apply(RowBatch rows, BadRows bad) {
    return identity ? rows : shape(rows, bad).output();
  }

  /**
   * Every step, for all of a table's rows.
   *
   * @param scratch a folder for what a large limit cannot keep in memory
   */
  public RowStream open(Path scratch, BadRows bad, Consumer<RowBatch> sink) {
    if (limit == null) {
      return RowStream.of(rows -> emit(apply(rows, bad), sink));
    }
    // The key that orders the rows goes behind them, since the output may not have it.
    boolean dropped = keyFate() == KeyFate.DROPPED;
    int[] key = dropped ? input.keyIndexes() : output.keyIndexes();
    LowestRows lowest =
        new LowestRows(
            limit, output.types(), dropped ? input.keyTypes() : output.keyTypes(), scratch, sink);
    return new RowStream() {
      @Override
      public void accept(RowBatch rows) {
        Shaped shaped = shape(rows, bad);
        lowest.add(shaped.output(), (dropped ? shaped.input() : shaped.output()).project(key));
      }

      @Override
      public void finish() {
        lowest.finish();
      }

      @Override
      public void close() {
        lowest.close();
      }
    };
  }

  /** Shapes part of a delta, in which a row that does not match the filter is a deleted key. */
  public void applyToDelta(
      Change change, RowBatch rows, BadRows bad, BiConsumer<Change, RowBatch> sink) {
    if (change == Change.DELETE) {
      emit(applyToKeys(rows), keys -> sink.accept(Change.DELETE, keys));
    } else if (identity) {
      sink.accept(change, rows);
    } else {
      Shaped shaped =
          shape(
              rows, bad, left -> emit(applyToKeys(left), keys -> sink.accept(Change.DELETE, keys)));
      emit(shaped.output(), upserts -> sink.accept(Change.UPSERT, upserts));
    }
  }

  /** Turns a batch of input keys into output keys. Only for a shape that takes deltas. */
  public RowBatch applyToKeys(RowBatch keys) {
    if (keyFate() == KeyFate.KEPT) {
      return keys;
    }
    // The key's formulas read only key columns, so any vector can stand in for the others.
    ColumnVector[] columns = new ColumnVector[input.columns().size()];
    Arrays.setAll(
        columns, i -> keys.column(Math.max(0, input.key().indexOf(input.columns().get(i).name()))));
    try {
      return values(keySlots, new RowBatch(columns));
    } catch (BadRow e) {
      throw e.failure;
    }
  }

  private static void emit(RowBatch rows, Consumer<RowBatch> sink) {
    if (rows.size() > 0) {
      sink.accept(rows);
    }
  }

  private Shaped shape(RowBatch rows, BadRows bad) {
    return shape(rows, bad, null);
  }

  private Shaped shape(RowBatch rows, BadRows bad, @Nullable Consumer<RowBatch> unmatchedKeys) {
    try {
      return attempt(rows, unmatchedKeys);
    } catch (BadRow e) {
      if (rows.size() == 1 || bad == BadRows.STOP) {
        bad.reject(e.rows, e.row, e.failure);
        return new Shaped(RowBatch.empty(input.types()), RowBatch.empty(output.types()));
      }
    }
    // Halving finds the bad rows without going over the good ones once for each.
    int half = rows.size() / 2;
    Shaped first = shape(rows.filter(row -> row < half), bad, unmatchedKeys);
    Shaped second = shape(rows.filter(row -> row >= half), bad, unmatchedKeys);
    return new Shaped(
        concat(first.input(), second.input()), concat(first.output(), second.output()));
  }

  private static RowBatch concat(RowBatch first, RowBatch second) {
    RowBatch both = RowBatch.empty(first.types());
    for (RowBatch part : List.of(first, second)) {
      for (int row = 0; row < part.size(); row++) {
        both.addRow(part, row);
      }
    }
    return both;
  }

  private Shaped attempt(RowBatch rows, @Nullable Consumer<RowBatch> unmatchedKeys) {
    ColumnVector matches = filter == null ? null : evaluate(filter, "the filter", rows, rows);
    RowBatch kept = matches == null ? rows : rows.filter(row -> matches.getLong(row) != 0);
    RowBatch shaped = values(slots, kept);
    for (Formula check : checks) {
      ColumnVector met = evaluate(check, "the check", shaped, kept);
      for (int row = 0; row < met.size(); row++) {
        if (met.getLong(row) == 0 && !met.isNull(row)) {
          throw badRow(
              kept,
              row,
              "A row of " + input.name() + " fails the check " + check,
              "Mend the row, or filter it out");
        }
      }
    }
    if (matches != null
        && unmatchedKeys != null
        && kept.size() < rows.size()
        && !input.key().isEmpty()) {
      unmatchedKeys.accept(
          rows.project(input.keyIndexes()).filter(row -> matches.getLong(row) == 0));
    }
    return new Shaped(kept, shaped);
  }

  private RowBatch values(List<Slot> wanted, RowBatch rows) {
    return new RowBatch(
        wanted.stream()
            .map(
                slot ->
                    slot.formula() == null
                        ? rows.column(slot.source())
                        : evaluate(slot.formula(), "the column " + slot.name(), rows, rows))
            .toArray(ColumnVector[]::new));
  }

  private ColumnVector evaluate(Formula formula, String role, RowBatch rows, RowBatch inputRows) {
    try {
      return formula.evaluate(rows);
    } catch (RowFault e) {
      throw badRow(
          inputRows,
          e.row(),
          "Cannot work out "
              + role
              + " of "
              + input.name()
              + ": in "
              + formula
              + ", a value "
              + e.reason(),
          "Mend the row, filter it out, or guard the expression with CASE");
    }
  }

  private BadRow badRow(RowBatch rows, int row, String problem, String remedy) {
    String named =
        input.key().isEmpty()
            ? Keys.describe(
                rows,
                IntStream.range(0, Math.min(3, rows.width())).toArray(),
                input.columnNames(),
                row)
            : input.describeKey(rows, row);
    return new BadRow(rows, row, new Failure(problem, remedy, named, null));
  }

  private static final class BadRow extends RuntimeException {
    private final transient RowBatch rows;
    private final int row;
    private final Failure failure;

    BadRow(RowBatch rows, int row, Failure failure) {
      super(null, null, false, false);
      this.rows = rows;
      this.row = row;
      this.failure = failure;
    }
  }
}
