package dev.rowferry.agent.shape.expr;

import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * AND, OR, CASE and COALESCE. Each part is evaluated only for the rows that the earlier parts left
 * open, so an earlier part guards against a later one's faults.
 */
final class Branches {
  private Branches() {}

  static Term not(Term term) {
    return Term.strict(
        LogicalType.BOOLEAN,
        (args, out) -> out.addLong(1 - args.getLong(0)),
        Types.asCondition(term, "NOT"));
  }

  static Term and(List<Term> terms) {
    return connect("AND", 0, terms);
  }

  static Term or(List<Term> terms) {
    return connect("OR", 1, terms);
  }

  private static Term connect(String user, long decisive, List<Term> terms) {
    List<Term> conditions = terms.stream().map(term -> Types.asCondition(term, user)).toList();
    Term.Evaluator evaluator =
        rows -> {
          boolean[] decided = new boolean[rows.count()];
          boolean[] unknown = new boolean[rows.count()];
          Open open = new Open(rows);
          for (int n = 0; n < conditions.size() && open.count > 0; n++) {
            ColumnVector values = conditions.get(n).evaluate(open.rows());
            open.close(
                i -> {
                  int at = Rows.at(values, i);
                  int position = open.positions[i];
                  unknown[position] |= values.isNull(at);
                  decided[position] = !values.isNull(at) && values.getLong(at) == decisive;
                  return decided[position];
                });
          }
          ColumnVector out = new ColumnVector(LogicalType.BOOLEAN, rows.count(), 0);
          for (int i = 0; i < decided.length; i++) {
            if (unknown[i] && !decided[i]) {
              out.addNull();
            } else {
              out.addLong(decided[i] ? decisive : 1 - decisive);
            }
          }
          return out;
        };
    return Term.of(LogicalType.BOOLEAN, evaluator, conditions)
        .nullableIf(conditions.stream().anyMatch(Term::nullable));
  }

  /** There is one more value than conditions: the last is for ELSE. */
  static Term choose(List<Term> whens, List<Term> thens) {
    List<Term> conditions = whens.stream().map(term -> Types.asCondition(term, "WHEN")).toList();
    Term[] values = Types.unify(thens, "CASE");
    Term.Evaluator evaluator =
        rows -> {
          Chosen chosen = new Chosen(rows, values.length);
          Open open = new Open(rows);
          for (int n = 0; n < values.length && open.count > 0; n++) {
            ColumnVector test =
                n < conditions.size() ? conditions.get(n).evaluate(open.rows()) : null;
            int count = open.close(i -> test == null || test.getLong(Rows.at(test, i)) != 0);
            if (count > 0) {
              chosen.values[n] = values[n].evaluate(rows.only(open.closed, count));
            }
            for (int i = 0; i < count; i++) {
              chosen.set(open.closed[i], n, i);
            }
          }
          return chosen.gather(values[0].type());
        };
    return Term.of(
            values[0].type(),
            evaluator,
            Stream.concat(conditions.stream(), Stream.of(values)).toList())
        .nullableIf(Stream.of(values).anyMatch(Term::nullable));
  }

  static Term coalesce(List<Term> terms) {
    Term[] values = Types.unify(terms, "coalesce");
    Term.Evaluator evaluator =
        rows -> {
          Chosen chosen = new Chosen(rows, values.length);
          Open open = new Open(rows);
          for (int n = 0; n < values.length && open.count > 0; n++) {
            int branch = n;
            ColumnVector tried = values[n].evaluate(open.rows());
            chosen.values[n] = tried;
            open.close(
                i -> {
                  chosen.set(open.positions[i], branch, i);
                  return !tried.isNull(Rows.at(tried, i));
                });
          }
          return chosen.gather(values[0].type());
        };
    return Term.of(values[0].type(), evaluator, List.of(values))
        .nullableIf(Stream.of(values).allMatch(Term::nullable));
  }

  /** The positions that no part has settled yet. */
  private static final class Open {
    private final Rows all;
    private final int[] positions;
    private final int[] closed;
    private int count;

    Open(Rows all) {
      this.all = all;
      count = all.count();
      positions = IntStream.range(0, count).toArray();
      closed = new int[count];
    }

    Rows rows() {
      return all.only(positions, count);
    }

    /** Moves those whose index passes the test to {@code closed}, and returns how many. */
    int close(IntPredicate settled) {
      int kept = 0;
      int moved = 0;
      for (int i = 0; i < count; i++) {
        if (settled.test(i)) {
          closed[moved++] = positions[i];
        } else {
          positions[kept++] = positions[i];
        }
      }
      count = kept;
      return moved;
    }
  }

  /** For each position, the branch that gives its value and the value's index there. */
  private static final class Chosen {
    private final ColumnVector[] values;
    private final int[] branches;
    private final int[] indexes;

    Chosen(Rows rows, int branchCount) {
      values = new ColumnVector[branchCount];
      branches = new int[rows.count()];
      indexes = new int[rows.count()];
    }

    void set(int position, int branch, int index) {
      branches[position] = branch;
      indexes[position] = index;
    }

    ColumnVector gather(LogicalType type) {
      ColumnVector out = new ColumnVector(type, branches.length, 8 * branches.length);
      for (int i = 0; i < branches.length; i++) {
        ColumnVector from = values[branches[i]];
        out.addFrom(from, Rows.at(from, indexes[i]));
      }
      return out;
    }
  }
}
