package dev.rowferry.agent.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.failure.InvalidInput;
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

@ParameterizedClass
@EnumSource(names = {"SQLITE", "POSTGRESQL", "MYSQL", "SQLSERVER"})
class TargetOptionsTest {
  @Parameter Engine engine;
  @TempDir Path home;
  private Ferry ferry;

  @BeforeEach
  void start() {
    ferry = new Ferry(Engine.SQLITE, engine, home);
    ferry.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))",
        "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    ferry.target.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v varchar(3) NOT NULL%s)"
            .formatted(engine == Engine.SQLITE ? " CHECK (length(v) <= 3)" : ""));
  }

  @AfterEach
  void stop() {
    if (ferry != null) {
      ferry.close();
    }
  }

  @Test
  void upsertNeverDeletes() {
    ferry.target.execute("INSERT INTO t VALUES (1, 'old'), (9, 'own')");
    ferry.sync("operation: upsert");
    ferry.source.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 'B'");
    ferry.sync("operation: upsert");
    ferry.sync("operation: upsert", Flag.RESYNC);
    assertThat(rows()).containsExactly("1|a", "2|B", "9|own");
  }

  @Test
  void insertSkipsIdenticalRowsAndRejectsOthers() {
    ferry.target.execute("INSERT INTO t VALUES (1, 'a')");
    ferry.sync("operation: insert");
    ferry.sync("operation: insert", Flag.RESYNC);
    ferry.source.execute("UPDATE t SET v = 'B' WHERE id = 2", "INSERT INTO t VALUES (3, 'c')");
    assertThatThrownBy(() -> ferry.sync("operation: insert"))
        .hasMessageContainingAll("already has a different row", "id=2");
    assertThat(rows()).containsExactly("1|a", "2|b");

    assertThat(ferry.sync("operation: insert, max_rejects: 1").rejectedRows()).isEqualTo(1);
    assertThat(ferry.sync("operation: insert, max_rejects: 1").rejectedRows()).isZero();
    assertThat(rows()).containsExactly("1|a", "2|b", "3|c");
  }

  @Test
  void updateRejectsMissingRows() {
    ferry.target.execute("INSERT INTO t VALUES (1, 'old')");
    assertThatThrownBy(() -> ferry.sync("operation: update"))
        .hasMessageContainingAll("has no row with this key", "id=2");
    assertThat(ferry.sync("operation: update, max_rejects: 1").rejectedRows()).isEqualTo(1);
    assertThat(rows()).containsExactly("1|a");
    assertThatThrownBy(() -> ferry.sync("operation: update, into: absent"))
        .hasMessageContaining("has no table absent");
  }

  @Test
  void deleteRemovesListedRowsAndAsksBeforeDoingItAgain() {
    ferry.target.execute("INSERT INTO t VALUES (1, 'x'), (3, 'y'), (4, 'z')");
    ferry.sync("operation: delete");
    ferry.source.execute("INSERT INTO t VALUES (3, 'too long')", "DELETE FROM t WHERE id = 2");
    ferry.target.execute("INSERT INTO t VALUES (1, 'new'), (2, 'new')");
    ferry.sync("operation: delete");
    assertThat(rows()).containsExactly("1|new", "2|new", "4|z");

    assertThatThrownBy(() -> ferry.sync("operation: delete", Flag.RESYNC))
        .hasMessageContaining("--allow-deletes");
    assertThat(rows()).hasSize(3);
    ferry.sync("operation: delete", Flag.ALLOW_DELETES);
    assertThat(rows()).containsExactly("2|new", "4|z");
  }

  @Test
  void softDeleteStampsOnceAndClearsTheStampOfARowThatReturns() {
    ferry.sync("soft_delete: gone_at");
    ferry.source.execute("DELETE FROM t WHERE id = 1");
    ferry.sync("soft_delete: gone_at");
    assertThat(ferry.target.lines("SELECT v FROM t WHERE gone_at IS NOT NULL"))
        .containsExactly("a");

    List<String> stamped = ferry.target.lines("SELECT gone_at FROM t WHERE id = 1");
    ferry.source.execute("DELETE FROM t");
    ferry.sync("soft_delete: gone_at", Flag.RESYNC);
    assertThat(ferry.target.lines("SELECT gone_at FROM t WHERE id = 1")).isEqualTo(stamped);
    assertThat(ferry.target.lines("SELECT id FROM t WHERE gone_at IS NULL")).isEmpty();

    ferry.source.execute("INSERT INTO t VALUES (1, 'a')");
    ferry.sync("soft_delete: gone_at");
    assertThat(ferry.target.lines("SELECT id FROM t WHERE gone_at IS NULL")).containsExactly("1");
  }

  @Test
  void softDeleteSetsAFlag() {
    String flag = engine == Engine.SQLSERVER ? "bit" : "boolean";
    ferry.target.execute("CREATE TABLE f (id int PRIMARY KEY, v text, gone " + flag + " NOT NULL)");
    ferry.sync("into: f, soft_delete: gone");
    ferry.source.execute("DELETE FROM t WHERE id = 1");
    ferry.sync("into: f, soft_delete: gone");
    assertThat(ferry.target.lines("SELECT id FROM f WHERE gone = '1'")).containsExactly("1");
    assertThat(ferry.target.lines("SELECT id FROM f WHERE gone = '0'")).containsExactly("2");
  }

  @Test
  void keepOnNullLeavesTheTargetsValue() {
    ferry.sync("keep_on_null: true");
    ferry.source.execute("UPDATE t SET v = NULL WHERE id = 1", "UPDATE t SET v = 'B' WHERE id = 2");
    ferry.sync("keep_on_null: true");
    assertThat(rows()).containsExactly("1|a", "2|B");
    ferry.source.execute("INSERT INTO t VALUES (3, NULL)");
    assertThatThrownBy(() -> ferry.sync("keep_on_null: true")).hasMessageContaining("id=3");
  }

  @Test
  void logsThatWaitedBehindABadRowGiveWhatTheyWouldHaveInOrder() {
    String options = "keep_on_null: true, soft_delete: gone_at";
    ferry.sync(options);
    ferry.source.execute(
        "UPDATE t SET v = 'A' WHERE id = 1", "INSERT INTO t VALUES (3, 'c'), (4, 'too long')");
    assertThatThrownBy(() -> ferry.sync(options)).hasMessageContaining("id=4");
    ferry.source.execute("UPDATE t SET v = NULL WHERE id = 1", "DELETE FROM t WHERE id = 3");
    assertThatThrownBy(() -> ferry.sync(options)).hasMessageContaining("id=4");
    assertThat(rows()).containsExactly("1|a", "2|b");

    ferry.source.execute("UPDATE t SET v = 'd' WHERE id = 4");
    assertThat(ferry.sync(options).rejectedRows()).isZero();
    assertThat(rows()).containsExactly("1|A", "2|b", "3|c", "4|d");
    assertThat(ferry.target.lines("SELECT id FROM t WHERE gone_at IS NOT NULL"))
        .containsExactly("3");
  }

  @Test
  void beforeAndAfterRunOnceInTheTransaction() {
    ferry.source.execute("CREATE TABLE u (id int PRIMARY KEY)", "INSERT INTO u VALUES (1)");
    ferry.target.execute("CREATE TABLE audit (step varchar(9), n int)");
    String hooks =
        "before: \"INSERT INTO audit SELECT 'before', count(*) FROM t\","
            + " after: [\"INSERT INTO audit SELECT 'after', count(*) FROM t\"%s]";
    assertThatThrownBy(() -> ferry.sync(hooks.formatted(", SELECT absent FROM t")))
        .hasMessageContaining("statement 2 of `after`");
    assertThat(rows()).isEmpty();
    ferry.sync(hooks.formatted(""));
    ferry.sync(hooks.formatted(""));
    assertThat(ferry.target.lines("SELECT * FROM audit ORDER BY n"))
        .containsExactly("before|0", "after|2");
  }

  @Test
  void refusesOptionsThatCannotWork() {
    assertThatThrownBy(() -> ferry.sync("operation: upsert, soft_delete: gone"))
        .isInstanceOf(InvalidInput.class);
    assertThatThrownBy(() -> ferry.sync("csv: {exact: true}")).hasMessageContaining("not a folder");
    assertThatThrownBy(() -> ferry.sync("soft_delete: V")).hasMessageContaining("already has");
    ferry.source.execute("CREATE TABLE keyless (v text)");
    assertThatThrownBy(() -> ferry.sync("operation: insert"))
        .hasMessageContaining("keyless has no key");
  }

  private List<String> rows() {
    return ferry.target.lines("SELECT id, v FROM t ORDER BY id");
  }
}
