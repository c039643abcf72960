package dev.rowferry.agent.capture;

import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.SqlTokens;
import dev.rowferry.agent.dialect.SqlTokens.Token;
import dev.rowferry.proto.job.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A query that gives one row for each row of one table. Only its words are looked at, so whatever
 * is unusual is taken not to be such a query: that costs time, and never a row.
 *
 * @param items the select list, an entry to each column
 * @param table the parts of the name after FROM
 */
public record QueryForm(List<List<Token>> items, List<String> table, List<Token> where) {
  private static final Set<String> ACROSS_ROWS =
      words(
          "join straight_join apply group having distinct distinctrow over qualify limit top fetch"
              + " offset rownum union intersect except minus order option for count min max sum avg");

  private static final Set<String> UNSTEADY =
      words(
          "select current_date current_time current_timestamp localtime localtimestamp sysdate"
              + " systimestamp utc_date utc_time utc_timestamp current_user session_user"
              + " 'now' 'today' 'tomorrow' 'yesterday'");

  /** What may stand before a bracket without making a value depend on more than its row. */
  private static final Set<String> STEADY_CALLS =
      words(
          "in and or not between when then else like any array cast convert coalesce nullif isnull"
              + " ifnull if iif lower upper trim ltrim rtrim left right substr substring concat"
              + " concat_ws replace length char_length len abs mod round floor ceil ceiling year"
              + " month day date extract datepart date_format to_char char varchar nvarchar decimal"
              + " numeric hex md5 json_extract json_unquote json_value");

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  private static String lower(Token token) {
    return token.text().toLowerCase(Locale.ROOT);
  }

  /** Whether the table's query calls a procedure, and so cannot stand in brackets. */
  public static boolean isCall(SourceTable table, Increments engine) {
    return table.query() != null
        && SqlTokens.of(table.query(), engine.syntax()).stream()
            .limit(1)
            .noneMatch(first -> first.is("select", "with", "(", "values", "table"));
  }

  public static Optional<QueryForm> of(List<Token> query) {
    if (query.isEmpty() || !query.get(0).is("select")) {
      return Optional.empty();
    }
    List<List<Token>> items = new ArrayList<>();
    int from = -1;
    int where = query.size();
    for (int i = 1, start = 1, depth = 0; i < query.size(); i++) {
      Token token = query.get(i);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if ((depth == 0 || where == query.size()) && ACROSS_ROWS.contains(lower(token))) {
        return Optional.empty();
      }
      if (depth == 0 && from < 0 && token.is(",", "from")) {
        items.add(query.subList(start, i));
        start = i + 1;
        from = token.is("from") ? i : -1;
      } else if (depth == 0 && token.is("where")) {
        where = i;
      }
    }
    if (from < 0 || where < from || !items.stream().allMatch(QueryForm::isSteady)) {
      return Optional.empty();
    }
    List<Token> rest = query.subList(from + 1, where);
    int nameLength = nameLength(rest);
    List<Token> alias = rest.subList(nameLength, rest.size());
    if (nameLength == 0 || alias.stream().filter(t -> !t.is("as", ";")).count() > 1) {
      return Optional.empty();
    }
    return Optional.of(
        new QueryForm(
            items,
            rest.subList(0, nameLength).stream().filter(t -> !t.is(".")).map(Token::name).toList(),
            query.subList(Math.min(where + 1, query.size()), query.size())));
  }

  /** How many of the first tokens are a name with dots in it. */
  private static int nameLength(List<Token> tokens) {
    int length = 0;
    while (length < tokens.size()
        && (length % 2 == 0 ? tokens.get(length).isName() : tokens.get(length).is("."))) {
      length++;
    }
    return length;
  }

  /** Whether an expression's value can change only when its row does. */
  public static boolean isSteady(List<Token> expression) {
    for (int i = 0; i < expression.size(); i++) {
      Token token = expression.get(i);
      boolean call = token.isName() && i + 1 < expression.size() && expression.get(i + 1).is("(");
      if (UNSTEADY.contains(lower(token))
          || token.text().startsWith("@")
          || (call && !STEADY_CALLS.contains(lower(token)))) {
        return false;
      }
    }
    return true;
  }

  /** Whether the query's column of this name is the table's own, unchanged. */
  public boolean passesOn(String column) {
    return items.stream()
        .filter(
            item -> !item.isEmpty() && item.get(item.size() - 1).name().equalsIgnoreCase(column))
        .allMatch(item -> nameLength(item) == item.size());
  }
}
