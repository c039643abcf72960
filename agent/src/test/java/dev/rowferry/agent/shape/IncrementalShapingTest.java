package dev.rowferry.agent.shape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run that reads only changed rows must leave what a first run would have made. */
class IncrementalShapingTest {
  @TempDir Path home;
  private Ferry ferry;

  @BeforeEach
  void fill() {
    ferry = new Ferry(Engine.POSTGRESQL, Engine.SQLITE, home);
    ferry.source.execute(
        "CREATE TABLE kind (id INT PRIMARY KEY, label TEXT)",
        "INSERT INTO kind VALUES (1, 'one')",
        "CREATE TABLE t (id INT PRIMARY KEY, kind INT DEFAULT 1 REFERENCES kind, n INT, doc TEXT, at TIMESTAMP)",
        "INSERT INTO t SELECT i, 1, i, '[{\"v\": 1}, {\"v\": 2}]', TIMESTAMP '2020-01-01' + i * INTERVAL '1 day' FROM generate_series(1, 9) i");
  }

  @AfterEach
  void close() {
    ferry.close();
  }

  private RunReport run(String into, String options) {
    return ferry.run(
        "name: %s\nsource: {connection: from, tables: {t: {%s}}}\ntargets: [{connection: to, into: %1$s}]"
            .formatted(into, options));
  }

  private List<String> rows(String table) {
    return ferry.target.lines("SELECT * FROM " + table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "filter: n % 2 = 1, drop: at",
        "filter: n > 1, limit: 3",
        "set: {id: mask_digits(id)}",
        "select: n",
        "join: kind",
        "document: doc"
      })
  void underAWatermark(String shaping) {
    run("kept", "watermark: at, " + shaping);
    ferry.source.execute(
        "UPDATE t SET n = n + 1, doc = '[{\"v\": 3}]', at = now() WHERE id IN (1, 4)",
        "DELETE FROM t WHERE id = 3",
        "INSERT INTO t (id, n, at) VALUES (10, 11, now())",
        "UPDATE kind SET label = 'uno'");
    run("kept", "watermark: at, " + shaping);
    run("fresh", shaping);
    assertThat(rows("kept")).isNotEmpty().containsExactlyInAnyOrderElementsOf(rows("fresh"));
    assertThat(run("kept", "watermark: at, " + shaping).changed()).isFalse();
  }

  @Test
  void changedShapingReachesRowsThatDidNotChange() {
    run("kept", "watermark: at, filter: n < 2, set: {n: n + 10}, select: [id, n]");
    run("kept", "watermark: at, filter: n < 3, set: {n: n + 20}, select: [id, n]");
    assertThat(rows("kept")).containsExactly("1|21", "2|22");
  }

  @Test
  void aPartialReadDeletesOnlyTheRowsThatItSeesFailTheFilter() {
    String options = "where: at > $LastRunTime, filter: n < 4, select: id";
    run("kept", options);
    ferry.source.execute("UPDATE t SET n = 99, at = now() WHERE id = 2");
    run("kept", options);
    assertThat(rows("kept")).containsExactly("1", "3");
  }

  @Test
  void aPartialReadWithNoDocumentsKeepsTheirFields() {
    String options = "where: at > $LastRunTime and id = 1, document: doc, select: [id, _index, v]";
    run("kept", options);
    assertThat(run("kept", options).changed()).isFalse();
    ferry.source.execute("UPDATE t SET doc = '[{\"v\": 7}, {\"v\": 8}]', at = now()");
    run("kept", options);
    assertThat(rows("kept")).containsExactly("1|0|7", "1|1|8");
  }
}
