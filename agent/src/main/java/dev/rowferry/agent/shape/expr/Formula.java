package dev.rowferry.agent.shape.expr;

import dev.rowferry.proto.job.Expression;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A compiled expression. Threads may share it. */
public final class Formula {
  private static final int SHOWN_CHARACTERS = 200;

  private final Expression source;
  private final Term term;
  private final Set<Integer> columnsRead;
  private final List<MaskUse> masks;
  private final List<String> outline;

  public record MaskUse(String name, boolean oneToOne) {}

  private Formula(Expression source, Scope scope, String role, UnaryOperator<Term> finish) {
    this.source = source;
    Translator translator = new Translator(scope);
    try {
      term = finish.apply(translator.translate(Syntax.parse(source.text(), scope.names())));
    } catch (Refusal e) {
      throw source
          .place()
          .invalid("Cannot use " + quote(source) + " as " + role + ": " + e.problem(), e.remedy());
    } catch (StackOverflowError e) {
      throw source
          .place()
          .invalid("The expression for " + role + " is nested too deeply", "Simplify it");
    }
    columnsRead = translator.columnsRead();
    masks = translator.masks();
    outline = translator.outline();
  }

  /**
   * Compiles an expression that gives a column its values.
   *
   * @param role what it is for, such as "the value of customer.email"
   * @param typeOfNull the type that a bare NULL takes
   * @throws InvalidInput with the expression's place, if it is wrong in any way
   */
  public static Formula value(Expression source, Scope scope, String role, LogicalType typeOfNull) {
    return new Formula(
        source,
        scope,
        role,
        term -> term.untyped() && term.isNullConstant() ? Casts.cast(term, typeOfNull) : term);
  }

  public static Formula condition(Expression source, Scope scope, String role) {
    return new Formula(source, scope, role, term -> Types.asCondition(term, "it"));
  }

  private static String quote(Expression source) {
    String text = source.text().strip().replaceAll("\\s+", " ");
    return "\""
        + (text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "..." : text)
        + "\"";
  }

  public Expression source() {
    return source;
  }

  public LogicalType type() {
    return term.type();
  }

  public boolean nullable() {
    return term.nullable();
  }

  public Set<Integer> columnsRead() {
    return columnsRead;
  }

  public List<MaskUse> masks() {
    return masks;
  }

  /** Its operations and constants without its columns, to tell whether two do the same. */
  public List<String> outline() {
    return outline;
  }

  /** Whether it reads that column alone, and surely keeps its different values different. */
  public boolean isOneToOneOf(int column) {
    return term.oneToOneOf() == column;
  }

  /**
   * A value for each row.
   *
   * @throws RowFault for a row that has none
   */
  public ColumnVector evaluate(RowBatch batch) {
    if (batch.size() == 0) {
      return new ColumnVector(type());
    }
    ColumnVector values = term.evaluate(new Rows(batch));
    if (values.size() == batch.size() && values.type().equals(type())) {
      return values;
    }
    ColumnVector all = new ColumnVector(type(), batch.size(), 8 * batch.size());
    for (int row = 0; row < batch.size(); row++) {
      all.addFrom(values, Rows.at(values, row));
    }
    return all;
  }

  /** The expression in quotes, shortened if it is long. */
  @Override
  public String toString() {
    return quote(source);
  }
}
