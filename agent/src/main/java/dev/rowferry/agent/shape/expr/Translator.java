package dev.rowferry.agent.shape.expr;

import dev.rowferry.agent.shape.ColumnNames;
import dev.rowferry.agent.shape.mask.Mask;
import dev.rowferry.agent.shape.mask.Masker;
import dev.rowferry.proto.Names;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.ValueText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;

/** Turns the parser's tree into terms, and refuses all that is outside the subset. */
final class Translator {
  private static final int MAX_DEPTH = 200;
  private static final Set<String> CLOCK_FUNCTIONS =
      Set.of("now", "getdate", "sysdate", "curdate", "today");

  private final Scope scope;
  private final Set<Integer> columnsRead = new TreeSet<>();
  private final List<Formula.MaskUse> masks = new ArrayList<>();
  private final List<String> outline = new ArrayList<>();
  private int depth;

  Translator(Scope scope) {
    this.scope = scope;
  }

  Set<Integer> columnsRead() {
    return columnsRead;
  }

  List<Formula.MaskUse> masks() {
    return masks;
  }

  List<String> outline() {
    return outline;
  }

  Term translate(Expression node) {
    if (++depth > MAX_DEPTH) {
      throw new Refusal("it chains more than " + MAX_DEPTH + " operations", "Simplify it");
    }
    Term term = node instanceof BinaryExpression binary ? binary(binary) : other(node);
    depth--;
    if (!(node instanceof Column)) {
      ColumnVector constant = term.constant();
      outline.add(
          constant != null
              ? ValueText.of(constant, 0)
              : node instanceof Function call
                  ? call.getName().toLowerCase(Locale.ROOT)
                  : node.getClass().getSimpleName() + term.kind());
    }
    return term;
  }

  private Term other(Expression node) {
    if (node instanceof Column column) {
      return column(column);
    } else if (node instanceof DateUnitExpression) {
      // As an argument, a column named year or day is taken for a unit.
      return column(new Column(node.toString().toLowerCase(Locale.ROOT)));
    } else if (node instanceof StringValue text
        && (text.getPrefix() == null || text.getPrefix().equals("N"))) {
      requireOnly(node, (text.getPrefix() == null ? "" : "N") + "'" + text.getValue() + "'");
      return Term.quoted(text.getValue().replace("''", "'"));
    } else if (node instanceof LongValue || node instanceof DoubleValue) {
      return Types.number(node.toString());
    } else if (node instanceof BooleanValue) {
      return Term.constant(LogicalType.BOOLEAN, node.toString());
    } else if (node instanceof NullValue) {
      return Term.untypedNull();
    } else if (node instanceof DateTimeLiteralExpression literal) {
      return dateOrTime(literal);
    } else if (node instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
      return translate(list.get(0));
    } else if (node instanceof SignedExpression signed && signed.getSign() != '~') {
      Term number = Types.asNumber(translate(signed.getExpression()), "a sign");
      return signed.getSign() == '-' ? Arithmetic.negate(number) : number;
    } else if (node instanceof CastExpression cast
        && (cast.keyword == null || cast.keyword.equalsIgnoreCase("cast"))
        && cast.getFormat() == null) {
      return Casts.cast(translate(cast.getLeftExpression()), String.valueOf(cast.getColDataType()));
    } else if (node instanceof CaseExpression choice) {
      return choice(choice);
    } else if (node instanceof ExtractExpression extract) {
      return DateFunctions.extract(extract.getName(), translate(extract.getExpression()));
    } else if (node instanceof TrimFunction trim) {
      return trim(trim);
    } else if (node instanceof Function function) {
      return call(function);
    } else if (node instanceof TimeKeyExpression) {
      throw readsClock(node);
    }
    return predicate(node);
  }

  private Term predicate(Expression node) {
    if (node instanceof NotExpression not && !not.isExclamationMark()) {
      return Branches.not(translate(not.getExpression()));
    } else if (node instanceof IsNullExpression test) {
      Term isNull = Comparisons.isNull(translate(test.getLeftExpression()));
      return test.isNot() || test.isUseNotNull() ? Branches.not(isNull) : isNull;
    } else if (node instanceof IsBooleanExpression test) {
      Term differs =
          Comparisons.distinct(
              Types.asCondition(translate(test.getLeftExpression()), "IS"),
              Term.constant(LogicalType.BOOLEAN, String.valueOf(test.isTrue())));
      return test.isNot() ? differs : Branches.not(differs);
    } else if (node instanceof Between range && !range.isUsingSymmetric()) {
      Term value = translate(range.getLeftExpression());
      Term within =
          Branches.and(
              List.of(
                  Comparisons.compare(">=", value, translate(range.getBetweenExpressionStart())),
                  Comparisons.compare("<=", value, translate(range.getBetweenExpressionEnd()))));
      return range.isNot() ? Branches.not(within) : within;
    } else if (node instanceof InExpression in
        && in.getRightExpression() instanceof ParenthesedExpressionList<?> list
        && !list.isEmpty()) {
      Term among =
          Comparisons.in(
              translateAll(
                  Stream.concat(Stream.of(in.getLeftExpression()), list.stream()).toList()));
      return in.isNot() ? Branches.not(among) : among;
    }
    throw outsideSubset(node);
  }

  private Term binary(BinaryExpression node) {
    if (node instanceof AndExpression || node instanceof OrExpression) {
      // A long chain is a deep tree, so it is flattened without recursion.
      Deque<Expression> parts = new ArrayDeque<>();
      Expression rest = node;
      for (;
          rest.getClass() == node.getClass();
          rest = ((BinaryExpression) rest).getLeftExpression()) {
        parts.addFirst(((BinaryExpression) rest).getRightExpression());
      }
      parts.addFirst(rest);
      return node instanceof AndExpression
          ? Branches.and(translateAll(parts))
          : Branches.or(translateAll(parts));
    }
    String operator = node.getStringExpression();
    Term left = translate(node.getLeftExpression());
    if (node.getRightExpression() instanceof IntervalExpression interval
        && (operator.equals("+") || operator.equals("-"))) {
      String amount = interval.toString().replaceFirst("^INTERVAL", "").replace("'", "").strip();
      return DateFunctions.shift(left, amount, operator.equals("+") ? 1 : -1);
    }
    Term right = translate(node.getRightExpression());
    if (node instanceof LikeExpression like) {
      return like(like, left, right);
    } else if (node instanceof IsDistinctExpression test) {
      Term differs = Comparisons.distinct(left, right);
      return test.isNot() ? Branches.not(differs) : differs;
    }
    boolean ofDates =
        Stream.of(left, right).anyMatch(term -> Types.family(term.type()) == Types.Family.MOMENT);
    return switch (operator) {
      case "=", "<>", "!=", "<", "<=", ">", ">=" -> {
        yield Comparisons.compare(operator, left, right);
      }
      case "+", "-" ->
          ofDates
              ? DateFunctions.operate(operator.charAt(0), left, right)
              : Arithmetic.operate(operator.charAt(0), left, right);
      case "*", "/", "%" -> Arithmetic.operate(operator.charAt(0), left, right);
      case "||" -> TextFunctions.append(left, right);
      default -> throw outsideSubset(node);
    };
  }

  private Term like(LikeExpression node, Term text, Term pattern) {
    String escape =
        node.getEscape() == null
            ? "\\"
            : DateFunctions.constantText(translate(node.getEscape()), "ESCAPE");
    Term matches =
        switch (node.getLikeKeyWord()) {
          case LIKE -> Like.of(text, pattern, escape);
          case ILIKE ->
              Like.of(
                  Functions.call("lower", List.of(text)),
                  Functions.call("lower", List.of(pattern)),
                  escape.toLowerCase(Locale.ROOT));
          default -> throw outsideSubset(node);
        };
    if (node.isUseBinary()) {
      throw outsideSubset(node);
    }
    return node.isNot() ? Branches.not(matches) : matches;
  }

  private Term column(Column node) {
    String written = node.getColumnName();
    if (node.getTable() != null) {
      throw new Refusal(
          "the column " + node + " has a table's name before it", "Write just " + written);
    }
    requireOnly(node, written);
    String quote = written.substring(0, 1);
    String name =
        quote.equals("\"") || quote.equals("`")
            ? written.substring(1, written.length() - 1).replace(quote + quote, quote)
            : written;
    int index = ColumnNames.find(name, scope.names());
    if (index < 0) {
      throw new Refusal(
          "there is no column " + name,
          Names.suggest(name, scope.names()) + "; text goes in single quotes");
    }
    columnsRead.add(index);
    return Term.column(index, scope.columns().get(index));
  }

  private static Term dateOrTime(DateTimeLiteralExpression literal) {
    String text = literal.getValue().replace("'", "");
    return switch (literal.getType()) {
      case DATE -> Term.constant(LogicalType.DATE, text);
      case TIME -> Types.temporal(Kind.TIME, text);
      case TIMESTAMPTZ -> Types.temporal(Kind.INSTANT, text);
      default -> Types.temporal(Kind.TIMESTAMP, text);
    };
  }

  private Term choice(CaseExpression node) {
    Term subject =
        node.getSwitchExpression() == null ? null : translate(node.getSwitchExpression());
    List<Term> conditions = new ArrayList<>();
    List<Term> values = new ArrayList<>();
    for (WhenClause clause : node.getWhenClauses()) {
      Term when = translate(clause.getWhenExpression());
      conditions.add(subject == null ? when : Comparisons.compare("=", subject, when));
      values.add(translate(clause.getThenExpression()));
    }
    values.add(
        node.getElseExpression() == null
            ? Term.untypedNull()
            : translate(node.getElseExpression()));
    return Branches.choose(conditions, values);
  }

  private Term trim(TrimFunction node) {
    List<Expression> args =
        new ArrayList<>(
            Stream.of(node.getExpression(), node.getFromExpression())
                .filter(Objects::nonNull)
                .toList());
    if (node.isUsingFromKeyword()) {
      Collections.reverse(args);
    }
    List<Term> terms = translateAll(args);
    Functions.requireCount("trim", 1, 2, terms);
    String ends = node.getTrimSpecification() == null ? "BOTH" : node.getTrimSpecification().name();
    return TextFunctions.trim(TextFunctions.Ends.valueOf(ends), terms);
  }

  private Term call(Function node) {
    String name = node.getName().toLowerCase(Locale.ROOT);
    if (CLOCK_FUNCTIONS.contains(name)) {
      throw readsClock(node);
    }
    ExpressionList<?> list =
        node.getNamedParameters() != null ? node.getNamedParameters() : node.getParameters();
    List<Term> args = list == null ? List.of() : translateAll(list);
    Function plain = new Function().withName(node.getName()).withParameters(node.getParameters());
    plain.setNamedParameters(node.getNamedParameters());
    requireOnly(node, plain.toString());
    return Mask.NAMES.contains(name) ? mask(name, args) : Functions.call(name, args);
  }

  private Term mask(String name, List<Term> args) {
    Functions.requireCount(name, 1, 1, args);
    Term value = args.get(0).kind() == Kind.CHAR ? Types.asText(args.get(0), name) : args.get(0);
    Mask mask = Mask.of(name, value.type(), scope.secret().get());
    if (mask == null) {
      throw new Refusal(
          name + " does not take " + value.type(),
          "Choose another mask; mask_redact takes any type");
    }
    masks.add(new Formula.MaskUse(name, mask.oneToOne()));
    Term masked =
        Term.strictPerBatch(
            mask.type(),
            () -> {
              Masker masker = mask.maskers().get();
              return (row, out) -> masker.mask(row.vector(0), row.row(0), out);
            },
            value);
    return mask.oneToOne() ? masked.oneToOneWith(value) : masked;
  }

  private List<Term> translateAll(Collection<? extends Expression> nodes) {
    return nodes.stream().map(this::translate).toList();
  }

  /** The parser knows many engines' modifiers, and each shows in a node's text. None is ignored. */
  private static void requireOnly(Expression node, String plain) {
    if (!node.toString().equals(plain)) {
      throw outsideSubset(node);
    }
  }

  private static Refusal readsClock(Expression node) {
    return new Refusal(
        node + " would let a row change while its source row does not",
        "Put it in the source table's where or query");
  }

  private static Refusal outsideSubset(Expression node) {
    return new Refusal(
        node + " is outside the SQL that Rowferry evaluates",
        "Rewrite it, or put it in the source table's where or query");
  }
}
