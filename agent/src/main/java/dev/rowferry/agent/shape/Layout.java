package dev.rowferry.agent.shape;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.agent.shape.expr.Scope;
import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Expression;
import dev.rowferry.proto.job.Shaping;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Works out one table's columns after {@code set}, {@code rename}, {@code select} and {@code drop}.
 */
final class Layout {
  private final TableSchema input;
  private final Shaping shaping;
  private final Scope scope;
  private final List<Slot> slots = new ArrayList<>();

  /** For a column that follows a mask, the name by which that mask's expression reads it. */
  private final Map<Integer, String> aliases = new HashMap<>();

  Layout(TableSchema input, Shaping shaping, Supplier<MaskSecret> secret) {
    this.input = input;
    this.shaping = shaping;
    scope = new Scope(input.columns(), secret);
    for (Column column : input.columns()) {
      slots.add(new Slot(column, slots.size(), null));
    }
    shaping.set().forEach((name, expression) -> set(name, expression, scope));
  }

  TableSchema input() {
    return input;
  }

  Shaping shaping() {
    return shaping;
  }

  Scope scope() {
    return scope;
  }

  /** What has become of an input column's values, before any renaming. */
  Slot slot(String inputColumn) {
    return slots.get(input.indexOf(inputColumn));
  }

  /** Masks a column as its parent's column is masked. */
  void follow(String column, Layout parent, Slot parentSlot) {
    Formula formula = requireNonNull(parentSlot.formula());
    int index = input.indexOf(column);
    if (!formula.columnsRead().equals(Set.of(parentSlot.source()))) {
      throw formula
          .source()
          .place()
          .invalid(
              "The mask of "
                  + parent.input.name()
                  + "."
                  + parentSlot.name()
                  + " reads other columns, so "
                  + input.name()
                  + "."
                  + column
                  + ", which refers to it, cannot follow it",
              "Mask it by its own value alone");
    }
    // The parent's expression sees this column under the name that it uses, and sees no other.
    List<Column> seen =
        new ArrayList<>(input.columns().stream().map(other -> other.named("")).toList());
    seen.set(index, input.columns().get(index).named(parent.nameRead(parentSlot)));
    set(column, formula.source(), new Scope(seen, scope.secret()));
    aliases.put(index, seen.get(index).name());
    Formula followed = requireNonNull(slots.get(index).formula());
    if (formula.isOneToOneOf(parentSlot.source()) && !followed.isOneToOneOf(index)) {
      throw formula
          .source()
          .place()
          .invalid(
              input.name()
                  + "."
                  + column
                  + " is too short for the mask of "
                  + parent.input.name()
                  + "."
                  + parentSlot.name()
                  + ", to which it refers",
              "Use mask_email or mask_digits, which keep a value's length");
    }
  }

  /** The input columns that are masked only because they refer to a masked column. */
  Set<String> followers() {
    return aliases.keySet().stream().map(input.columnNames()::get).collect(Collectors.toSet());
  }

  private String nameRead(Slot slot) {
    return aliases.getOrDefault(slot.source(), slot.name());
  }

  private void set(String typed, Expression expression, Scope visible) {
    int index = ColumnNames.find(typed, input.columnNames());
    Column old = index < 0 ? new Column(typed, LogicalType.TEXT) : input.columns().get(index);
    Formula formula =
        Formula.value(
            expression, visible, "the value of " + input.name() + "." + old.name(), old.type());
    Column column = new Column(old.name(), formula.type(), formula.nullable(), null);
    if (index >= 0) {
      slots.set(index, new Slot(column, index, formula));
      return;
    }
    // A slip here would send the real column on, unmasked, beside the masked one.
    Optional<String> meant =
        Names.nearest(typed, formula.columnsRead().stream().map(input.columnNames()::get).toList())
            .filter(name -> Math.abs(name.length() - typed.length()) <= 1);
    if (!formula.masks().isEmpty() && meant.isPresent() && isSent(meant.get())) {
      throw expression
          .place()
          .invalid(
              "`set` adds the masked column "
                  + typed
                  + " to "
                  + input.name()
                  + ", and leaves "
                  + meant.get()
                  + " unmasked",
              "Write " + meant.get() + " to replace that column, or drop it");
    }
    slots.add(new Slot(column, Slot.ADDED, formula));
  }

  private boolean isSent(String column) {
    return ColumnNames.find(column, shaping.drop()) < 0
        && ColumnNames.find(column, List.copyOf(shaping.set().keySet())) < 0
        && (shaping.select().isEmpty() || ColumnNames.find(column, shaping.select()) >= 0);
  }

  /** The output's columns, in order. */
  List<Slot> output() {
    List<Slot> result = new ArrayList<>(slots);
    shaping
        .rename()
        .forEach(
            (old, name) -> {
              int index = ColumnNames.require(old, names(slots), "rename", input.name());
              Slot slot = slots.get(index);
              result.set(index, new Slot(slot.column().named(name), slot.source(), slot.formula()));
            });
    List<Slot> chosen =
        new ArrayList<>(
            shaping.select().isEmpty() ? result : find(shaping.select(), result, "select"));
    chosen.removeAll(find(shaping.drop(), result, "drop"));
    Set<String> seen = new HashSet<>();
    for (Slot slot : chosen) {
      if (!seen.add(slot.name())) {
        throw twice(slot.name());
      }
    }
    if (chosen.isEmpty()) {
      throw new InvalidInput(
          "Shaping leaves " + input.name() + " with no column", "Drop fewer columns");
    }
    return chosen;
  }

  private List<Slot> find(List<String> typed, List<Slot> among, String jobKey) {
    List<String> names = names(among);
    List<Slot> found =
        typed.stream()
            .map(name -> among.get(ColumnNames.require(name, names, jobKey, input.name())))
            .toList();
    for (Slot slot : found) {
      if (Collections.frequency(names, slot.name()) > 1) {
        throw twice(slot.name());
      }
    }
    return found;
  }

  private InvalidInput twice(String name) {
    return new InvalidInput(
        "Shaping gives " + input.name() + " two columns named " + name,
        "Rename one of them, or select it once");
  }

  private static List<String> names(List<Slot> slots) {
    return slots.stream().map(Slot::name).toList();
  }
}
