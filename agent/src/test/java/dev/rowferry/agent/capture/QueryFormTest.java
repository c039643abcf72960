package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.dialect.SqlTokens;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryFormTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "SELECT * FROM t|steady",
        "select a.id, lower(name) AS name from s.\"t\" AS a where state in ('join', 'CA');|steady",
        "SELECT * FROM t WHERE year(at) >= year(now()) - 1|moving",
        "SELECT * FROM t WHERE at > CURRENT_DATE - 7|moving",
        "SELECT * FROM t WHERE at > 'today'|moving",
        "SELECT * FROM t WHERE id IN (SELECT max(id) FROM u GROUP BY x)|moving",
        "SELECT id + 1 AS id FROM t|other key",
        "SELECT other id FROM t|other key",
        "SELECT * FROM t JOIN u USING (id)|no",
        "SELECT * FROM t, u|no",
        "SELECT * FROM f(1)|no",
        "SELECT * FROM (SELECT * FROM t) q|no",
        "SELECT id, (SELECT n FROM u) FROM t|no",
        "SELECT id, now() - at FROM t|no",
        "SELECT DISTINCT id FROM t|no",
        "SELECT * FROM t WHERE x = 1 LIMIT 5|no",
        "SELECT * FROM t WHERE x = 1 UNION SELECT * FROM u|no",
        "CALL p()|no",
        "SELECT|no"
      })
  void knowsWhichQueriesGiveARowForARow(String query, String expected) {
    assertThat(
            QueryForm.of(SqlTokens.of(query, Set.of()))
                .map(
                    form ->
                        !form.passesOn("id")
                            ? "other key"
                            : QueryForm.isSteady(form.where()) ? "steady" : "moving")
                .orElse("no"))
        .isEqualTo(expected);
  }
}
