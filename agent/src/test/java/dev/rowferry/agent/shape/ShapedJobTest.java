package dev.rowferry.agent.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.shape.Sides.Side;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.testing.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shaping in whole runs, as the source changes between them. */
class ShapedJobTest {
  @TempDir Path home;
  private Ferry ferry;

  @BeforeEach
  void fill() {
    ferry = new Ferry(Engine.SQLITE, Engine.SQLITE, home);
    ferry.source.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, state VARCHAR(2), n INTEGER)",
        "INSERT INTO t VALUES (1, 'CA', 10), (2, 'NY', 20), (3, 'CA', 30), (4, 'CA', 40), (5, 'TX', 50)");
  }

  @AfterEach
  void close() {
    ferry.close();
  }

  private RunReport run(Side side, String shaping, Flag... flags) {
    return Sides.run(ferry, side, "t", shaping, flags);
  }

  private List<String> rows() {
    return ferry.target.lines("SELECT * FROM t ORDER BY 1");
  }

  @ParameterizedTest
  @EnumSource
  void rowsEnterAndLeaveAFilter(Side side) {
    String shaping =
        "filter: state = 'CA', set: {id: id + 100, n: n * 2}, rename: {id: number}, drop: state";
    run(side, shaping);
    assertThat(rows()).containsExactly("101|20", "103|60", "104|80");
    ferry.source.execute(
        "UPDATE t SET state = CASE state WHEN 'CA' THEN NULL ELSE 'CA' END WHERE id < 3",
        "DELETE FROM t WHERE id = 4");
    run(side, shaping);
    assertThat(rows()).containsExactly("102|40", "103|60");
    assertThat(run(side, shaping).changed()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void aWidenedFilterFetchesTheMissingRows(Side side) {
    run(side, "filter: state = 'CA'");
    ferry.source.execute("INSERT INTO t VALUES (6, 'NY', 60)");
    run(side, "filter: state = 'CA'");
    run(side, "filter: state <> 'TX'");
    assertThat(rows()).containsExactly("1|CA|10", "2|NY|20", "3|CA|30", "4|CA|40", "6|NY|60");
  }

  @ParameterizedTest
  @EnumSource
  void theNextRowMovesUpUnderALimit(Side side) {
    String shaping = "filter: n > 10, limit: 2";
    ferry.source.execute("CREATE TABLE other (id INTEGER PRIMARY KEY)");
    run(side, shaping);
    assertThat(rows()).containsExactly("2|NY|20", "3|CA|30");
    ferry.source.execute("INSERT INTO other VALUES (1)");
    run(side, shaping);
    ferry.source.execute("DELETE FROM t WHERE id = 2");
    RunReport report = run(side, shaping);
    assertThat(rows()).containsExactly("3|CA|30", "4|CA|40");
    assertThat(report.upserted()).as("the table is not sent again").isLessThan(2);
    ferry.source.execute("INSERT INTO t VALUES (0, 'WA', 99)");
    run(side, shaping);
    assertThat(rows()).containsExactly("0|WA|99", "3|CA|30");
    assertThat(run(side, shaping).changed()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"TARGET", "SUBSCRIBER"})
  void aLostLocalCopyIsRebuilt(Side side) throws IOException {
    run(side, "limit: 2");
    Sides.delete(home, ".rows");
    ferry.source.execute("DELETE FROM t WHERE id = 1");
    run(side, "limit: 2");
    assertThat(rows()).containsExactly("2|NY|20", "3|CA|30");
    ferry.source.execute("DELETE FROM t WHERE id = 2");
    run(side, "limit: 2");
    assertThat(rows()).containsExactly("3|CA|30", "4|CA|40");
  }

  @Test
  void aLostCopyOfAPartialTableDeletesNothing() throws IOException {
    String job =
        "source: {connection: from, tables: {t: {deletes: false}}}\ntargets: [{connection: to, limit: 2}]";
    ferry.run(job);
    ferry.source.execute("DELETE FROM t WHERE id = 1");
    Sides.delete(home, ".rows");
    assertThatThrownBy(() -> ferry.run(job)).hasMessageContaining("local copy of t");
    assertThat(rows()).containsExactly("1|CA|10", "2|NY|20");
    ferry.run(job, Flag.RESYNC);
    assertThat(rows()).containsExactly("2|NY|20", "3|CA|30");
  }

  @ParameterizedTest
  @EnumSource
  void withoutItsKeyATableIsStillKeptRight(Side side) {
    run(side, "select: state, filter: n < 50");
    ferry.source.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET state = 'OR' WHERE id = 2");
    run(side, "select: state, filter: n < 50");
    assertThat(rows()).containsExactly("CA", "CA", "OR");
  }

  @Test
  void aKeyThatCouldMergeRowsIsNeverSilent() {
    assertThatThrownBy(() -> run(Side.SOURCE, "set: {id: id / 2}")).hasMessageContaining("id=1");
    assertThatThrownBy(() -> run(Side.TARGET, "set: {id: id / 2}"))
        .hasMessageContaining("could merge two rows");
  }

  @ParameterizedTest
  @EnumSource
  void aFailedCheckStopsTheRunUntilTheRowIsMended(Side side) {
    run(side, "check: n > 0");
    ferry.source.execute("UPDATE t SET n = 11 - 4 * id");
    assertThatThrownBy(() -> run(side, "check: n > 0"))
        .hasMessageContainingAll("fails the check", "id=3");
    assertThat(rows()).contains("1|CA|10");
    ferry.source.execute("UPDATE t SET n = abs(n)");
    run(side, "check: n > 0");
    assertThat(rows()).containsExactly("1|CA|7", "2|NY|3", "3|CA|1", "4|CA|5", "5|TX|9");
  }

  @Test
  void aPreviewShowsWhatEachTargetWouldGet() {
    String job =
        "source: {connection: from, tables: {t: {filter: id > 2}}}\ntargets: [{connection: to, select: n, filter: state = 'TX'}, {connection: to, into: u, limit: 1}]";
    assertThat(
            ferry.engine().inspect(ferry.job(job)).preview(2).stream()
                .map(preview -> Tables.lines(preview.rows())))
        .containsExactly(List.of("50"), List.of("3|CA|30"));
    assertThat(
            Tables.lines(
                ferry
                    .engine()
                    .inspect(ferry.job(job.replaceFirst("\\[.*", "to")))
                    .preview(2)
                    .get(0)
                    .rows()))
        .containsExactly("3|CA|30", "4|CA|40");
  }

  @Test
  void aWriterMayNameAColumnThatOnlyALaterLogHas() {
    Sides.defineDrop(ferry);
    ferry.run(Sides.READER);
    ferry.source.execute(
        "ALTER TABLE t ADD late INTEGER DEFAULT 7", "CREATE TABLE other (id INTEGER PRIMARY KEY)");
    run(Side.SUBSCRIBER, "select: [id, late], limit: 1");
    assertThat(rows()).containsExactly("1|7");
  }

  @Test
  void aTargetsFilterDeletesNoRowOfAnothers() {
    ferry.target.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, state VARCHAR(2), n INTEGER)",
        "INSERT INTO t VALUES (2, 'me', 0)");
    run(Side.TARGET, "filter: id = 1, other_rows: keep");
    ferry.source.execute("UPDATE t SET n = 1");
    run(Side.TARGET, "filter: id = 1, other_rows: keep");
    assertThat(rows()).containsExactly("1|CA|1", "2|me|0");
  }
}
