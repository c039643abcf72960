package dev.rowferry.agent.shape.expr;

import dev.rowferry.agent.shape.Order;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Comparisons, in three-valued logic. */
final class Comparisons {
  private Comparisons() {}

  /** One of {@code = <> != < <= > >=}. */
  static Term compare(String operator, Term left, Term right) {
    Term[] terms = comparable(List.of(left, right), operator);
    Order order = Order.of(terms[0].type());
    boolean unequal = operator.equals("!=");
    long below = bit(unequal || operator.contains("<"));
    long equal = bit(!unequal && operator.contains("="));
    long above = bit(unequal || operator.contains(">"));
    return Term.strict(
        LogicalType.BOOLEAN,
        (args, out) -> {
          int sign = args.compare(order, 0, 1);
          out.addLong(sign < 0 ? below : sign == 0 ? equal : above);
        },
        terms);
  }

  static Term isNull(Term term) {
    return Term.lenient(LogicalType.BOOLEAN, (args, out) -> out.addLong(bit(args.isNull(0))), term)
        .nullableIf(false);
  }

  static Term distinct(Term left, Term right) {
    Term[] terms = comparable(List.of(left, right), "IS DISTINCT FROM");
    Order order = Order.of(terms[0].type());
    return Term.lenient(
            LogicalType.BOOLEAN,
            (args, out) ->
                out.addLong(
                    bit(
                        args.anyIsNull()
                            ? args.isNull(0) != args.isNull(1)
                            : args.compare(order, 0, 1) != 0)),
            terms)
        .nullableIf(false);
  }

  /** Whether the first term is among the others. Constants are sorted, so a long list is cheap. */
  static Term in(List<Term> all) {
    Term[] terms = comparable(all, "IN");
    Order order = Order.of(terms[0].type());
    List<Term> list = List.of(terms).subList(1, terms.length);
    boolean listsNull = list.stream().anyMatch(Term::isNullConstant);
    ColumnVector[] constants =
        list.stream()
            .filter(term -> term.constant() != null && !term.isNullConstant())
            .map(term -> term.requireConstant("a value"))
            .sorted((left, right) -> order.compare(left, 0, right, 0))
            .toArray(ColumnVector[]::new);
    return Term.lenient(
        LogicalType.BOOLEAN,
        (args, out) -> {
          boolean found = !args.isNull(0) && isAmong(args, constants, order);
          for (int i = 1; i < args.count() && !found && !args.isNull(0); i++) {
            found = !args.isNull(i) && args.compare(order, 0, i) == 0;
          }
          if (!found && (listsNull || args.anyIsNull())) {
            out.addNull();
          } else {
            out.addLong(bit(found));
          }
        },
        Stream.concat(Stream.of(terms[0]), list.stream().filter(term -> term.constant() == null))
            .toArray(Term[]::new));
  }

  private static boolean isAmong(Args args, ColumnVector[] sorted, Order order) {
    for (int low = 0, high = sorted.length - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      int sign = order.compare(args.vector(0), args.row(0), sorted[middle], 0);
      if (sign == 0) {
        return true;
      } else if (sign > 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return false;
  }

  static Term nullIf(Term value, Term other) {
    Term[] terms = comparable(List.of(value, other), "nullif");
    Order order = Order.of(terms[0].type());
    return Term.lenient(
        value.untyped() ? terms[0].type() : value.type(),
        (args, out) -> {
          if (!args.isNull(1) && !args.isNull(2) && args.compare(order, 1, 2) == 0) {
            out.addNull();
          } else {
            args.copy(0, out);
          }
        },
        value.untyped() ? terms[0] : value,
        terms[0],
        terms[1]);
  }

  /** The value, of those that are not NULL, that lies furthest in the direction of the sign. */
  static Term extreme(String user, int sign, List<Term> all) {
    Term[] terms = Types.unify(all, user);
    Order order = Order.of(terms[0].type());
    return Term.lenient(
        terms[0].type(),
        (args, out) -> {
          int best = 0;
          for (int i = 1; i < args.count(); i++) {
            if (args.isNull(best) || (!args.isNull(i) && sign * args.compare(order, i, best) > 0)) {
              best = i;
            }
          }
          args.copy(best, out);
        },
        terms);
  }

  static long bit(boolean value) {
    return value ? 1 : 0;
  }

  // Against a padded column, the other side's trailing spaces are padding too.
  private static Term[] comparable(List<Term> terms, String user) {
    Term[] unified = Types.unify(terms, user);
    if (terms.stream().anyMatch(term -> term.kind() == Kind.CHAR)) {
      Arrays.setAll(
          unified, i -> Term.strict(unified[i].type(), TextFunctions::trimPadding, unified[i]));
    }
    return unified;
  }
}
