package dev.rowferry.agent.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentJobTest {
  private static final String JOB =
      "source: {connection: from, tables: {inbox: {document: {column: body, path: $.posts}, key: post}}}\ntargets: [{connection: to, %s}]";

  @TempDir Path home;

  @ParameterizedTest
  @CsvSource({"POSTGRESQL, jsonb, MYSQL", "MYSQL, json, POSTGRESQL"})
  void followsDocumentsAndTheirLateFields(Engine from, String type, Engine to) {
    try (Ferry ferry = new Ferry(from, to, home)) {
      ferry.source.execute(
          "CREATE TABLE inbox (id INTEGER PRIMARY KEY, body " + type + ")",
          """
          INSERT INTO inbox VALUES (1, '{"posts": [{"post": "a", "n": 1}, {"post": "b", "old": true}]}')""");
      ferry.run(JOB.formatted(""));
      ferry.source.execute(
          """
          UPDATE inbox SET body = '{"posts": [{"post": "a", "n": 2}]}'""");
      RunReport delta = ferry.run(JOB.formatted(""));
      assertThat(List.of(delta.upserted(), delta.deleted())).containsExactly(1L, 1L);

      ferry.source.execute(
          """
          INSERT INTO inbox VALUES (2, '{"posts": [{"post": "c", "n": 0.25, "late": "x"}]}')""");
      ferry.run(JOB.formatted(""));
      assertThat(ferry.target.lines("SELECT id, post, n, late FROM inbox ORDER BY 1"))
          .containsExactly("1|a|2.00|NULL", "2|c|0.25|x");
      assertThat(ferry.run(JOB.formatted("")).changed()).isFalse();

      ferry.source.execute(
          """
          INSERT INTO inbox VALUES (3, '{"posts": [{"post": "d", "later": 1}]}')""");
      assertThatThrownBy(() -> ferry.run(JOB.formatted("drift: stop")))
          .hasMessageContaining("later");
    }
  }
}
