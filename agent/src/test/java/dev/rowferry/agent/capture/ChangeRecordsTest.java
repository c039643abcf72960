package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.proto.job.Changes;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeRecordsTest {
  private static final String CHANGES =
      "t: {query: SELECT * FROM log, key: id, changes: {order_by: n, deleted_when: op = 'D'}, drop: [n, op]}";

  @Test
  void theLastRecordWinsRepeatsAreDroppedAndAbsenceMeansNothing(@TempDir Path home) {
    try (Following job = new Following(Engine.POSTGRESQL, home).tables(CHANGES)) {
      assertThat(
              job.run(
                  "CREATE TABLE log (n numeric, op text, id int, v text)",
                  "INSERT INTO log VALUES (10, 'U', 1, 'new'), (9, 'I', 1, 'old'), (1, 'I', 2, 'b'), (2, 'I', 3, 'c')"))
          .isEqualTo("3/0");
      assertThat(job.run()).isEqualTo("0/0");
      assertThat(
              job.run(
                  "DELETE FROM log WHERE id = 1",
                  "INSERT INTO log VALUES (11, 'D', 2, NULL), (12, 'I', 3, 'paired'), (12, 'D', 3, 'c')"))
          .isEqualTo("1/1");
      assertThat(job.run()).isEqualTo("0/0");
      assertThat(job.target.lines("SELECT * FROM t ORDER BY id"))
          .containsExactly("1|new", "3|paired");
      assertThat(job.run("INSERT INTO log VALUES (13, 'I', 2, 'b')")).isEqualTo("1/0");
    }
  }

  @Test
  void deletesRowsThatTheJobNeverSent(@TempDir Path home) {
    try (Following job = new Following(Engine.SQLITE, home)) {
      job.target.execute(
          "CREATE TABLE t (id int PRIMARY KEY, v text)",
          "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
      job.job(
          "source: {connection: from, tables: {"
              + CHANGES
              + "}}\ntargets: [{connection: to, other_rows: delete}]");
      job.run(
          "CREATE TABLE log (n int, op text, id int, v text)",
          "INSERT INTO log VALUES (1, 'D', 1, NULL)");
      job.run("INSERT INTO log VALUES (2, 'D', 2, NULL)");
      assertThat(job.target.lines("SELECT * FROM t")).containsExactly("3|c");
    }
  }

  @Property(seed = "5", tries = 30)
  void picksTheSameRecordsInAnyNumberOfPasses(@ForAll long seed) {
    Random random = new Random(seed);
    List<Column> columns =
        List.of(new Column("id", LogicalType.INT64), new Column("n", LogicalType.INT64));
    TableSchema schema =
        new TableSchema(TableName.of("t"), "", columns, List.of("id"), List.of(), List.of());
    Map<Long, Long> expected = new HashMap<>();
    List<Map.Entry<Long, Long>> picked = new ArrayList<>();
    try (LastRecords last =
        new LastRecords(
            schema,
            new Changes(List.of("n"), null),
            Path.of("target"),
            500 + random.nextInt(9000))) {
      for (int batches = random.nextInt(5); batches > 0; batches--) {
        RowBatch batch = RowBatch.empty(schema.types());
        for (int row = 0; row < 50; row++) {
          batch.column(0).addLong(random.nextInt(40));
          batch.column(1).addLong(random.nextInt(99) - 50);
          expected.merge(batch.column(0).getLong(row), batch.column(1).getLong(row), Math::max);
        }
        last.add(batch);
      }
      last.finish(
          (change, rows) ->
              IntStream.range(0, rows.size())
                  .forEach(
                      row ->
                          picked.add(
                              Map.entry(
                                  rows.column(0).getLong(row), rows.column(1).getLong(row)))));
    }
    assertThat(picked).containsExactlyInAnyOrderElementsOf(expected.entrySet());
  }
}
