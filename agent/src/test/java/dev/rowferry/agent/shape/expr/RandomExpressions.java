package dev.rowferry.agent.shape.expr;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Well-typed expressions that mean the same in PostgreSQL, over the columns of one table. */
final class RandomExpressions {
  // A letter after $ stands for an expression: Integer, Decimal, Float, Text, Boolean, dAte,
  // timeStamp, or a small Number. Integers are cast to bigint where PostgreSQL would stay narrower.
  private static final Map<Character, List<String>> LEAVES =
      Map.of(
          'I', List.of("i", "j", "CAST(7 AS bigint)", "CAST(0 AS bigint)", "CAST(-3 AS bigint)"),
          'D', List.of("d", "wide", "free", "1.50", "0.005", "(-2.5)", "1e2"),
          'F', List.of("f"),
          'T',
              List.of(
                  "s",
                  "t",
                  "CAST(c AS text)",
                  "CAST('a' AS text)",
                  "CAST('' AS text)",
                  "CAST('it''s é' AS text)"),
          'B', List.of("b", "true", "false", "CAST(NULL AS boolean)"),
          'A', List.of("born", "DATE '2024-02-29'"),
          'S', List.of("seen", "TIMESTAMP '2023-12-31 23:59:59.5'"),
          'N', List.of("1", "2", "3", "0", "-1", "-2", "10"));
  private static final List<String> ANY =
      List.of(
          "CASE WHEN $B THEN $X ELSE $X END",
          "CASE WHEN $B THEN $X WHEN $B THEN $X END",
          "CASE $I WHEN 7 THEN $X WHEN $I THEN NULL ELSE $X END",
          "coalesce($X, NULL, $X)",
          "nullif($X, $X)",
          "greatest($X, $X)",
          "least($X, $X, $X)");
  private static final Map<Character, List<String>> FORMS =
      Map.of(
          'I',
          List.of(
              "($I + $I * $I)",
              "($I - $I - $I)",
              "($I / $I)",
              "($I % $I)",
              "(- $I)",
              "abs($I)",
              "CAST($D AS bigint)",
              "CAST($F AS bigint)",
              "CAST(length($T) AS bigint)",
              "CAST(position($T IN $T) AS bigint)",
              "CAST($A - $A AS bigint)",
              "CAST(extract(year FROM $A) AS bigint)",
              "CAST(extract(week FROM $A) AS bigint)",
              "CAST(extract(dow FROM $S) AS bigint)",
              "CAST(extract(doy FROM $A) AS bigint)",
              "CAST(extract(quarter FROM $S) AS bigint)",
              "CAST(extract(minute FROM $S) AS bigint)",
              "CAST(CAST($I AS smallint) AS bigint)",
              "CAST(CAST($I AS text) AS bigint)"),
          'D',
          List.of(
              "($D + $D)",
              "($D - $I)",
              "($D * $D - $D)",
              "($I * $D)",
              "($D % $D)",
              "(- $D)",
              "abs($D)",
              "round($D, $N)",
              "trunc($D, $N)",
              "floor($D)",
              "ceil($D)",
              "round(d / $I, 4)",
              "CAST($D AS decimal(9,1))",
              "CAST($I AS decimal(20,3))",
              "coalesce($D, $I)",
              "extract(second FROM $S)",
              "extract(epoch FROM $S)"),
          'F',
          List.of(
              "($F + $F)",
              "($F * $D)",
              "($F / $I)",
              "abs($F)",
              "floor($F)",
              "CAST($D AS double precision)"),
          'T',
          List.of(
              "($T || $T)",
              "($T || $I)",
              "($T || d)",
              "upper($T)",
              "lower($T)",
              "substring($T, $N)",
              "substring($T FROM $N FOR $N)",
              "left($T, $N)",
              "right($T, $N)",
              "trim($T)",
              "trim(LEADING 'aé' FROM $T)",
              "rtrim($T, $T)",
              "lpad($T, $N, $T)",
              "rpad($T, $N)",
              "replace($T, $T, $T)",
              "split_part($T, $T, $N)",
              "concat($T, $I, $A)",
              "concat_ws($T, $T, $T, $T)",
              "md5($T)",
              "CAST($B AS text)",
              "CAST($S AS text)",
              "to_char($S, 'YYYY/MM/DD HH24:MI:SS.US')"),
          'B',
          List.of(
              "($B AND $B OR $B)",
              "($B OR NOT $B AND $B)",
              "(NOT $I < $I)",
              "($I <= $D)",
              "($D = $D)",
              "($D > $D)",
              "($F >= $D)",
              "($T < $T)",
              "($T <> $T)",
              "($A < $S)",
              "($S >= '2024-01-01')",
              "(c = 'a ')",
              "($I IN (7, 0, 3))",
              "($I NOT IN (7, NULL))",
              "($T IN ('a', $T, 'é'))",
              "($D BETWEEN $I AND $D)",
              "($T NOT BETWEEN 'a' AND $T)",
              "($T LIKE $T)",
              "($T LIKE '%a_%')",
              "($T ILIKE 'É%')",
              "($T NOT LIKE '%!%_' ESCAPE '!')",
              "($T IS NULL)",
              "($B IS NOT TRUE)",
              "($B IS FALSE)",
              "($I IS DISTINCT FROM $I)",
              "($T IS NOT DISTINCT FROM $T)"),
          'A',
          List.of(
              "($A + $N)",
              "($A - $N)",
              "CAST($S AS date)",
              "to_date(to_char($A, 'DD.MM.YYYY'), 'DD.MM.YYYY')"),
          'S',
          List.of(
              "($S + INTERVAL '1 month')",
              "($S - INTERVAL '1' YEAR)",
              "($S + INTERVAL '-36 hours')",
              "date_trunc('week', $S)",
              "date_trunc('quarter', $S)",
              "date_trunc('minute', $S)",
              "CAST($A AS timestamp)"));

  private final Random random;

  RandomExpressions(Random random) {
    this.random = random;
  }

  String next(char type, int depth) {
    if (depth == 0 || type == 'N') {
      return pick(LEAVES.get(type));
    }
    String form =
        random.nextInt(5) == 0 ? pick(ANY).replace("$X", "$" + type) : pick(FORMS.get(type));
    return Pattern.compile("\\$(\\w)")
        .matcher(form)
        .replaceAll(
            hole -> Matcher.quoteReplacement(next(hole.group(1).charAt(0), random.nextInt(depth))));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
