package dev.rowferry.agent.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.TableName;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Which rows of a target are a job's to change. */
@ParameterizedClass
@EnumSource(Engine.class)
class ClaimTest {
  @Parameter Engine engine;
  @TempDir Path home;
  private Ferry ferry;

  @BeforeEach
  void open() {
    ferry = new Ferry(Engine.SQLITE, engine, home);
    ferry.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 1), (2, 2)");
  }

  @AfterEach
  void close() {
    if (ferry != null) {
      ferry.close();
    }
  }

  private List<String> rows() {
    return ferry.target.lines("SELECT id, v FROM t ORDER BY id, v");
  }

  private void foreignRow() {
    ferry.target.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT INTO t VALUES (9, 9)");
  }

  @Test
  void tableWithRowsIsRefusedUntilTheJobSaysWhatBecomesOfThem() {
    foreignRow();
    assertThatThrownBy(ferry::sync).isInstanceOf(Failure.class).hasMessageContaining("other_rows");
    assertThat(rows()).containsExactly("9|9");
    ferry.sync("other_rows: delete");
    assertThat(rows()).containsExactly("1|1", "2|2");
  }

  @Test
  void keepRemembersItsOwnRowsEvenThroughAResync() {
    foreignRow();
    ferry.sync("other_rows: keep");
    ferry.source.execute("DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (3, 3)");
    ferry.sync("other_rows: keep");
    ferry.source.execute("DELETE FROM t WHERE id = 3");
    ferry.sync("other_rows: keep", Flag.RESYNC);
    assertThat(rows()).containsExactly("2|2", "9|9");
  }

  @Test
  void secondJobIsRefusedUntilItAdopts() {
    ferry.sync();
    String other =
        "name: other\nsource: {connection: from, tables: {t: {where: id = 1}}}\ntargets: to";
    assertThatThrownBy(() -> ferry.run(other))
        .hasMessageContainingAll("claimed by the job job", "--adopt");
    ferry.run(other, Flag.ADOPT);
    assertThat(rows()).containsExactly("1|1");
    assertThatThrownBy(ferry::sync).hasMessageContaining("claimed by the job other");
  }

  @Test
  void scopesShareATable() {
    String us = "name: us\nsource: from\ntargets: [{connection: to, scope: {region: us}}]";
    ferry.sync("scope: {region: eu}");
    ferry.run(us);
    ferry.source.execute("DELETE FROM t WHERE id = 1");
    ferry.run(us, Flag.RESYNC);
    String query = "SELECT region, id FROM t ORDER BY region, id";
    assertThat(ferry.target.lines(query)).containsExactly("eu|1", "eu|2", "us|2");
    ferry.sync("scope: {region: eu}");
    assertThat(ferry.target.lines(query)).containsExactly("eu|2", "us|2");
  }

  @Test
  void tableThatWasDroppedOrEmptiedIsFilledAgain() {
    ferry.sync();
    ferry.target.execute("DELETE FROM t");
    ferry.sync();
    assertThat(rows()).containsExactly("1|1", "2|2");
    ferry.target.execute("DROP TABLE t");
    ferry.sync();
    assertThat(rows()).containsExactly("1|1", "2|2");
    assertThat(ferry.sync().changed()).isFalse();
  }

  @Test
  void tableThatWasLeftOutForAWhileGetsTheChangesItMissed() {
    ferry.source.execute("CREATE TABLE u (id int PRIMARY KEY)");
    ferry.sync();
    ferry.source.execute("DELETE FROM t WHERE id = 1");
    ferry.sync("only: u");
    ferry.sync();
    assertThat(rows()).containsExactly("2|2");
  }

  @Test
  void tableThatIsDroppedDuringTheReadIsFilledByTheNextRun() {
    ferry.sync();
    ferry.source.execute("INSERT INTO t VALUES (3, 3)");
    Progress dropping =
        new Progress() {
          @Override
          public void read(TableName table, long rows) {
            ferry.target.execute("DROP TABLE t");
          }
        };
    ferry.engine().run(ferry.job("source: from\ntargets: to"), RunOptions.DEFAULT, dropping);
    ferry.sync();
    assertThat(rows()).containsExactly("1|1", "2|2", "3|3");
  }

  @Test
  void keylessTableIsSentWholeOnlyWhenItChanges() {
    ferry.source.execute("CREATE TABLE bag (v int)", "INSERT INTO bag VALUES (1), (1), (2)");
    ferry.sync();
    assertThat(ferry.sync().upserted()).isZero();
    ferry.source.execute("UPDATE bag SET v = 3 WHERE v = 1");
    assertThat(ferry.sync().upserted()).isEqualTo(3);
    assertThat(ferry.target.lines("SELECT v FROM bag ORDER BY v")).containsExactly("2", "3", "3");
  }

  @Test
  void failedFirstRunLeavesNoTableWithTheWrongKey() {
    ferry.source.execute(
        "WITH RECURSIVE n (i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)"
            + " INSERT INTO t SELECT i, i FROM n",
        "UPDATE t SET v = 1 WHERE id = 5000");
    assertThatThrownBy(
            () -> ferry.run("source: {connection: from, tables: {t: {key: v}}}\ntargets: to"))
        .hasMessageContainingAll("duplicate", "v=1");
    ferry.sync();
    assertThat(rows()).hasSize(5000);
  }
}
