package dev.rowferry.agent.shape.expr;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueParser;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A part of an expression, with its type known.
 *
 * @param constant the one value of a term that reads no column
 * @param untyped whether this is NULL or quoted text, which take the type that their use needs
 * @param oneToOneOf the column whose different values give different values here, or {@link #NONE}
 */
record Term(
    LogicalType type,
    Evaluator evaluator,
    @Nullable ColumnVector constant,
    boolean untyped,
    boolean nullable,
    int oneToOneOf) {
  static final int NONE = -1;

  private static final Rows ONE_ROW = new Rows(new RowBatch(nullOf(LogicalType.BOOLEAN)));

  interface Evaluator {
    /** A value for each row, of which there is at least one; or one value for all of them. */
    ColumnVector evaluate(Rows rows);
  }

  static Term column(int index, Column column) {
    return new Term(
        column.type(), rows -> rows.column(index), null, false, column.nullable(), index);
  }

  static Term constant(ColumnVector value) {
    return new Term(value.type(), rows -> value, value, false, value.isNull(0), NONE);
  }

  static Term constant(LogicalType type, String text) {
    ColumnVector value = new ColumnVector(type);
    try {
      ValueParser.add(value, text);
    } catch (BadValue e) {
      throw new Refusal("the value '" + text + "' " + e.reason(), "Correct the value");
    }
    return constant(value);
  }

  static Term quoted(String text) {
    int size = Math.max(1, text.codePointCount(0, text.length()));
    return constant(LogicalType.text(size), text).asUntyped();
  }

  static Term untypedNull() {
    return constant(nullOf(LogicalType.text(1))).asUntyped();
  }

  static ColumnVector nullOf(LogicalType type) {
    ColumnVector value = new ColumnVector(type);
    value.addNull();
    return value;
  }

  /** An operation that gives NULL exactly where an argument is NULL. */
  static Term strict(LogicalType type, Kernel kernel, Term... args) {
    return strictPerBatch(type, () -> kernel, args);
  }

  /** The same, for a kernel with scratch space, which threads may not share. */
  static Term strictPerBatch(LogicalType type, Supplier<Kernel> kernels, Term... args) {
    Supplier<Kernel> skippingNulls =
        () -> {
          Kernel kernel = kernels.get();
          return (row, out) -> {
            if (row.anyIsNull()) {
              out.addNull();
            } else {
              kernel.apply(row, out);
            }
          };
        };
    return of(type, rows -> run(type, skippingNulls.get(), args, rows), List.of(args))
        .nullableIf(Arrays.stream(args).anyMatch(Term::nullable));
  }

  /** An operation that decides for itself what NULL arguments mean. */
  static Term lenient(LogicalType type, Kernel kernel, Term... args) {
    return of(type, rows -> run(type, kernel, args, rows), List.of(args));
  }

  /** A term over these others, worked out at once if they are all constant. */
  static Term of(LogicalType type, Evaluator evaluator, List<Term> parts) {
    if (parts.stream().anyMatch(part -> part.constant == null)) {
      return new Term(type, evaluator, null, false, true, NONE);
    }
    try {
      return constant(evaluator.evaluate(ONE_ROW));
    } catch (RowFault e) {
      throw new Refusal("a constant value " + e.reason(), "Correct the value");
    }
  }

  private static ColumnVector run(LogicalType type, Kernel kernel, Term[] terms, Rows rows) {
    ColumnVector[] vectors = new ColumnVector[terms.length];
    Arrays.setAll(vectors, i -> terms[i].evaluate(rows));
    Args args = new Args(vectors);
    int count = args.areConstant() ? 1 : rows.count();
    ColumnVector first = vectors[0];
    ColumnVector out =
        new ColumnVector(type, count, first.isLong() ? 8 * count : first.offset(first.size()));
    int position = 0;
    try {
      for (; position < count; position++) {
        args.moveTo(position);
        kernel.apply(args, out);
      }
    } catch (BadValue e) {
      throw new RowFault(rows.inBatch(position), e.reason());
    } catch (ArithmeticException | DateTimeException e) {
      throw new RowFault(rows.inBatch(position), "is out of range for " + type);
    }
    return out;
  }

  ColumnVector evaluate(Rows rows) {
    return evaluator.evaluate(rows);
  }

  Kind kind() {
    return type.kind();
  }

  boolean isNullConstant() {
    return constant != null && constant.isNull(0);
  }

  /** The value of a constant that is not NULL. */
  ColumnVector requireConstant(String role) {
    if (constant == null || constant.isNull(0)) {
      throw new Refusal(role + " is not a constant", "Write a plain value there");
    }
    return constant;
  }

  Term nullableIf(boolean mayBeNull) {
    return new Term(type, evaluator, constant, untyped, mayBeNull, oneToOneOf);
  }

  /** This term, known to keep the other's values apart. */
  Term oneToOneWith(Term argument) {
    return new Term(type, evaluator, constant, untyped, nullable, argument.oneToOneOf);
  }

  /** This term, known to keep one operand's values apart as long as the other is a constant. */
  Term oneToOneWithEither(Term left, Term right) {
    if (left.isNullConstant() || right.isNullConstant()) {
      return this;
    }
    return left.constant != null
        ? oneToOneWith(right)
        : right.constant != null ? oneToOneWith(left) : this;
  }

  /** The same values, under a type that holds them in the same way. */
  Term relabelled(LogicalType other) {
    return new Term(other, evaluator, constant, false, nullable, oneToOneOf);
  }

  private Term asUntyped() {
    return new Term(type, evaluator, constant, true, nullable, oneToOneOf);
  }
}
