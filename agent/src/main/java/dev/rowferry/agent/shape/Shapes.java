package dev.rowferry.agent.shape;

import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.proto.job.Shaping;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Compiles the shaping of tables that travel together, so that masks follow their references. */
public final class Shapes {
  private final Supplier<MaskSecret> secret;
  private final List<Layout> layouts = new ArrayList<>();

  /** The secret is asked for only if an expression has a mask. */
  public Shapes(Supplier<MaskSecret> secret) {
    this.secret = secret;
  }

  public Shapes add(TableSchema table, Shaping shaping) {
    layouts.add(new Layout(table, shaping, secret));
    return this;
  }

  /** A shape for each table, in the order in which they were added. */
  public List<Shape> compile() {
    Map<TableName, Layout> byName = new HashMap<>();
    layouts.forEach(layout -> byName.put(layout.input().name(), layout));
    boolean followed = true;
    while (followed) {
      followed = false;
      for (Layout child : layouts) {
        for (Reference reference : child.input().references()) {
          Layout parent = byName.get(reference.parent());
          followed |= parent != null && follow(child, reference, parent);
        }
      }
    }
    return layouts.stream().map(layout -> new Shape(layout, references(layout, byName))).toList();
  }

  private static boolean follow(Layout child, Reference reference, Layout parent) {
    boolean followed = false;
    for (int i = 0; i < reference.columns().size(); i++) {
      String column = reference.columns().get(i);
      String parentColumn = reference.parentColumns().get(i);
      if (child.input().indexOf(column) < 0 || parent.input().indexOf(parentColumn) < 0) {
        continue;
      }
      if (parent.slot(parentColumn).isMasked() && child.slot(column).formula() == null) {
        child.follow(column, parent, parent.slot(parentColumn));
        followed = true;
      }
    }
    return followed;
  }

  /** The references that still hold, under the new names. */
  private static List<Reference> references(Layout child, Map<TableName, Layout> byName) {
    List<Reference> kept = new ArrayList<>();
    for (Reference reference : child.input().references()) {
      Layout parent = byName.get(reference.parent());
      List<Slot> from = Shape.carried(reference.columns(), child.input(), child.output());
      if (parent == null) {
        if (!from.isEmpty() && from.stream().allMatch(slot -> slot.formula() == null)) {
          kept.add(new Reference(names(from), reference.parent(), reference.parentColumns()));
        }
        continue;
      }
      List<Slot> to = Shape.carried(reference.parentColumns(), parent.input(), parent.output());
      if (!from.isEmpty()
          && !to.isEmpty()
          && IntStream.range(0, to.size()).allMatch(i -> changedAlike(from.get(i), to.get(i)))) {
        kept.add(new Reference(names(from), reference.parent(), names(to)));
      }
    }
    return kept;
  }

  private static boolean changedAlike(Slot child, Slot parent) {
    Formula first = child.formula();
    Formula second = parent.formula();
    if (first == null || second == null) {
      return first == null && second == null;
    }
    return child.keepsValuesApart()
        && parent.keepsValuesApart()
        && first.outline().equals(second.outline());
  }

  private static List<String> names(List<Slot> slots) {
    return slots.stream().map(Slot::name).toList();
  }
}
