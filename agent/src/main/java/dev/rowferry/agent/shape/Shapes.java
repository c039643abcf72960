package dev.rowferry.agent.shape;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.agent.shape.mask.Mask;
import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Shaping;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.proto.job.TargetTable;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the shaping of tables that travel together, so that masks follow their references. */
public final class Shapes {
  private static final Pattern MASK_CALL =
      Pattern.compile("(?i)\\b(" + String.join("|", Mask.NAMES) + ")\\s*\\(");

  private final Supplier<MaskSecret> secret;
  private final List<Layout> layouts = new ArrayList<>();
  private final Set<Layout> joined = new HashSet<>();
  private final Map<TableName, List<Reference>> undeclared = new HashMap<>();

  /** The secret is asked for only if an expression has a mask. */
  public Shapes(Supplier<MaskSecret> secret) {
    AtomicReference<@Nullable MaskSecret> known = new AtomicReference<>();
    this.secret =
        () -> requireNonNull(known.updateAndGet(first -> first == null ? secret.get() : first));
  }

  /** Whether any of a job's expressions calls a mask, as far as its text can tell. */
  public static boolean mayMask(Job job) {
    return mayMask(
            Stream.ofNullable(job.source())
                .flatMap(source -> source.tables().stream())
                .map(SourceTable::shaping))
        || job.targets().stream().anyMatch(Shapes::mayMask);
  }

  public static boolean mayMask(TargetSpec target) {
    return mayMask(
        Stream.concat(
                Stream.of(target.defaults()), target.tables().stream().map(TargetTable::options))
            .map(TargetOptions::shaping));
  }

  private static boolean mayMask(Stream<Shaping> shapings) {
    return shapings
        .flatMap(shaping -> shaping.set().values().stream())
        .anyMatch(expression -> MASK_CALL.matcher(expression.text()).find());
  }

  public Shapes add(TableSchema table, Shaping shaping) {
    layouts.add(new Layout(table, shaping, secret));
    return this;
  }

  /** Adds a table whose references say only where its columns come from, so that masks follow. */
  public Shapes addJoined(TableSchema table, Shaping shaping) {
    add(table, shaping);
    joined.add(layouts.get(layouts.size() - 1));
    return this;
  }

  /** References, by child, that masks follow and that no shape's output has. */
  public Shapes alsoFollow(Map<TableName, List<Reference>> references) {
    undeclared.putAll(references);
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
        List<Reference> references = new ArrayList<>(child.input().references());
        references.addAll(undeclared.getOrDefault(child.input().name(), List.of()));
        for (Reference reference : references) {
          Layout parent = byName.get(reference.parent());
          followed |= parent != null && follow(child, reference, parent);
        }
      }
    }
    return layouts.stream()
        .map(
            layout ->
                new Shape(layout, joined.contains(layout) ? List.of() : references(layout, byName)))
        .toList();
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
