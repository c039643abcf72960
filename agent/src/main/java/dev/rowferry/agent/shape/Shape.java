package dev.rowferry.agent.shape;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.agent.shape.expr.RowFault;
import dev.rowferry.agent.shape.expr.Scope;
import dev.rowferry.agent.work.Fingerprint;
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
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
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
  private final String fingerprint;
  private final Set<String> followers;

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
    followers = layout.followers();
    identity =
        shaping.equals(Shaping.NONE) && slots.stream().allMatch(slot -> slot.formula() == null);
    fingerprint = fingerprint(shaping, layout.scope());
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

  /** Whether an input column is masked only because it refers to a masked column. */
  boolean follows(String column) {
    return followers.contains(column);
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

  /** Changes whenever the same input would give other output, but not when a column is added. */
  public String fingerprint() {
    return fingerprint;
  }

  private String fingerprint(Shaping shaping, Scope scope) {
    Stream<Object> parts =
        Stream.of(
            Objects.toString(shaping.filter()),
            shaping.rename(),
            shaping.select(),
            shaping.drop(),
            shaping.check(),
            String.valueOf(limit),
            slots.stream()
                .filter(slot -> slot.formula() != null)
                .map(slot -> slot.name() + "=" + requireNonNull(slot.formula()).source())
                .toList(),
            hasMasks() ? scope.secret().get().fingerprint() : "");
    return identity ? "" : Fingerprint.of(parts.map(Object::toString).toList());
  }

  /** Every step but the limit. The sink gets no empty batch. */
  public void apply(RowBatch rows, BadRows bad, Consumer<RowBatch> sink) {
    if (identity) {
      sink.accept(rows);
    } else {
      shape(rows, bad, null, sink);
    }
  }

  /**
   * Every step, for all of a table's rows.
   *
   * @param scratch a folder for what a large limit cannot keep in memory
   */
  public RowStream open(Path scratch, BadRows bad, Consumer<RowBatch> sink) {
    return withinLimit(scratch, rows -> apply(rows, bad, sink));
  }

  /** Of all of a table's rows, hands on unshaped those that the limit lets through. */
  public RowStream withinLimit(Path scratch, Consumer<RowBatch> sink) {
    if (limit == null) {
      return RowStream.of(sink);
    }
    boolean dropped = keyFate() == KeyFate.DROPPED;
    LowestRows lowest =
        new LowestRows(
            limit, input.types(), dropped ? input.keyTypes() : output.keyTypes(), scratch, sink);
    return new RowStream() {
      @Override
      public void accept(RowBatch rows) {
        try {
          RowBatch kept = rows.filter(matches(rows));
          lowest.add(kept, dropped ? kept.project(input.keyIndexes()) : values(keySlots, kept));
        } catch (BadRow e) {
          throw e.failure;
        }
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
    Consumer<RowBatch> deletes =
        keys -> emit(applyToKeys(keys), gone -> sink.accept(Change.DELETE, gone));
    if (identity) {
      sink.accept(change, rows);
    } else if (change == Change.DELETE) {
      deletes.accept(rows);
    } else {
      boolean keyed = !output.key().isEmpty() && takesDeltas();
      shape(rows, bad, keyed ? deletes : null, upserts -> sink.accept(Change.UPSERT, upserts));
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

  private void shape(
      RowBatch rows,
      BadRows bad,
      @Nullable Consumer<RowBatch> unmatchedKeys,
      Consumer<RowBatch> sink) {
    RowBatch shaped;
    try {
      shaped = attempt(rows, unmatchedKeys);
    } catch (BadRow e) {
      if (rows.size() == 1 || bad == BadRows.STOP) {
        bad.reject(e.rows, e.row, e.failure);
      } else {
        // Halving finds the bad rows without going over the good ones once for each.
        int half = rows.size() / 2;
        shape(rows.filter(row -> row < half), bad, unmatchedKeys, sink);
        shape(rows.filter(row -> row >= half), bad, unmatchedKeys, sink);
      }
      return;
    }
    emit(shaped, sink);
  }

  private IntPredicate matches(RowBatch rows) {
    if (filter == null) {
      return row -> true;
    }
    ColumnVector truths = evaluate(filter, "the filter", rows, rows);
    return row -> truths.getLong(row) != 0;
  }

  private RowBatch attempt(RowBatch rows, @Nullable Consumer<RowBatch> unmatchedKeys) {
    IntPredicate matches = matches(rows);
    RowBatch kept = rows.filter(matches);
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
    if (unmatchedKeys != null && kept.size() < rows.size()) {
      unmatchedKeys.accept(rows.project(input.keyIndexes()).filter(matches.negate()));
    }
    return shaped;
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
