package dev.rowferry.agent.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the servers' own logs answer, apart from what a run then does with it. */
class ChangedKeysTest {
  /** Follows the table t as a job would, keeping its place between calls. */
  private static final class Follower implements AutoCloseable {
    final TestDatabase db;
    final Database database;
    String place;
    long rowsSeen;

    Follower(Engine engine, String... setup) throws SQLException {
      db = TestDatabase.create(engine).execute(setup);
      database = Database.open(DatabaseSpec.ofUrl("source", db.url(), Path.of(".")), Access.READ);
      if (engine == Engine.POSTGRESQL) {
        db.execute(with((log, watch) -> log.script(List.of(watch))).toArray(String[]::new));
      }
      assertThat(next().doubt()).contains("no place");
    }

    interface Step<T> {
      T run(ChangedKeys log, Watch watch) throws SQLException;
    }

    <T> T with(Step<T> step) throws SQLException {
      try (Connection side = database.connection()) {
        Dialect dialect = database.dialect();
        TableName name = TableName.of("t");
        CatalogTable table = dialect.catalog(side).describe(List.of(name)).get(name);
        Capture capture = db.engine() == Engine.POSTGRESQL ? Capture.LOGICAL : Capture.BINLOG;
        ChangedKeys.Source source = new ChangedKeys.Source(dialect, side, "job", notice -> {});
        return step.run(
            dialect.increments().changedKeys(capture, source).orElseThrow(),
            new Watch(table, table.primaryKey(), place, new KeySet.Budget()));
      }
    }

    /** The statements commit between the snapshot and the reading of the log. */
    Watch next(String... meanwhile) throws SQLException {
      return with(
          (log, watch) -> {
            assertThat(log.missing(List.of(watch))).isEmpty();
            log.begin();
            try (Connection snapshot = database.connection()) {
              database.dialect().sessions().beginRead(snapshot);
              rowsSeen = Jdbc.number(snapshot, "SELECT count(*) FROM t");
              db.execute(meanwhile);
              log.collect(snapshot, List.of(watch));
              snapshot.rollback();
            }
            log.acknowledge();
            place = watch.nextPlace();
            return watch;
          });
    }

    List<String> keys(String... meanwhile) throws SQLException {
      Watch watch = next(meanwhile);
      assertThat(watch.doubt()).isNull();
      return describe(watch.keys().batch(0, watch.keys().size()));
    }

    List<String> keysInTable() throws SQLException {
      List<String> keys = new ArrayList<>();
      List<Column> key = with((log, watch) -> watch.key());
      try (Connection connection = database.connection()) {
        BatchBuilder rows =
            new BatchBuilder(
                key.stream().map(Column::type).toList(), batch -> keys.addAll(describe(batch)));
        Dialect dialect = database.dialect();
        dialect.reader().read(connection, dialect.statements().select(key, Sql.of("t")), rows);
        rows.flush();
      }
      return keys;
    }

    static List<String> describe(RowBatch keys) {
      return IntStream.range(0, keys.size())
          .mapToObj(
              row ->
                  IntStream.range(0, keys.width())
                      .mapToObj(i -> ValueText.of(keys.column(i), row))
                      .collect(joining("|")))
          .toList();
    }

    @Override
    public void close() {
      database.close();
      db.close();
    }
  }

  private static final String TABLE = "CREATE TABLE t (v int, id int PRIMARY KEY)";

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void tellsTheOldAndNewKeysOfEachChangeOnce(Engine engine) throws SQLException {
    try (Follower t =
        new Follower(engine, TABLE, "INSERT INTO t VALUES (0, 1), (0, 2), (0, 3), (0, 4)")) {
      t.keys();
      t.db.execute(
          "CREATE TABLE other (id int)",
          "INSERT INTO other VALUES (77)",
          "INSERT INTO t VALUES (NULL, 5)",
          "UPDATE t SET v = 1 WHERE id IN (1, 5)",
          "UPDATE t SET id = -2 WHERE id = 2",
          "DELETE FROM t WHERE id = 3");
      assertThat(t.keys()).containsExactlyInAnyOrder("5", "1", "2", "-2", "3");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void neverMovesPastACommitThatTheSnapshotMissed(Engine engine) throws SQLException {
    try (Follower t = new Follower(engine, TABLE)) {
      t.keys("INSERT INTO t VALUES (0, 1)");
      assertThat(t.keys()).containsExactly("1");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void spellsKeysOfEveryUsualTypeAsAQueryDoes(Engine engine) throws SQLException {
    String table =
        """
        CREATE TABLE t (j json, a tinyint unsigned, b mediumint unsigned, c bigint unsigned,
          d decimal(30,4), e char(90), f varchar(20) CHARACTER SET latin1, g binary(4), h date,
          i datetime(6), k timestamp(3), l year, m enum('x', 'y z'), n varbinary(300), o smallint,
          PRIMARY KEY (a, b, c, d, e, f, g, h, i, k, l, m, n, o))""";
    try (Follower t = new Follower(engine, table)) {
      t.db.execute(
          "SET sql_mode = ''",
          """
          INSERT INTO t VALUES ('{"a": [1]}', 255, 16777215, 18446744073709551615, -1.5, '東京 😀 ',
            'Zürich ', x'0100', '1582-10-10', '9999-12-31 23:59:59.999999', '2024-11-03 05:30:00.123',
            2155, 'y z', x'00ff00', -32768),
          (NULL, 0, 0, 0, 0, '', '', '', '2022-11-00', '0000-00-00', 0, 0, 'x', '', 0)""");
      assertThat(t.keys()).hasSize(2).containsExactlyInAnyOrderElementsOf(t.keysInTable());
    }
  }

  @Test
  void neverMovesPastATransactionThatIsLoggedButNotYetCommitted() throws Exception {
    try (Follower t = new Follower(Engine.MYSQL, TABLE);
        Connection writer = t.db.connect()) {
      Jdbc.execute(writer, "SET GLOBAL binlog_group_commit_sync_delay = 1000000");
      try {
        List<String> before = t.db.lines("SHOW BINARY LOG STATUS");
        FutureTask<Long> insert =
            new FutureTask<>(() -> Jdbc.execute(writer, "INSERT INTO t VALUES (0, 1)"));
        new Thread(insert).start();
        while (t.db.lines("SHOW BINARY LOG STATUS").equals(before)) {
          Thread.sleep(5);
        }
        t.next();
        insert.get();
      } finally {
        t.db.execute("SET GLOBAL binlog_group_commit_sync_delay = 0");
      }
      assertThat(t.rowsSeen + t.keys().size())
          .as("the row, in that snapshot or the next keys")
          .isPositive();
    }
  }

  @Test
  void spellsPostgresKeysAsAQueryDoesAlsoInPartitions() throws SQLException {
    try (Follower t =
        new Follower(
            Engine.POSTGRESQL,
            """
            CREATE TABLE t (a int, b char(5), c numeric, d uuid, e bytea, f timestamptz, g date, h text,
              PRIMARY KEY (a, b, c, d, e, f, g, h)) PARTITION BY LIST (a)""",
            "CREATE TABLE t1 (LIKE t)",
            "ALTER TABLE t ATTACH PARTITION t1 DEFAULT")) {
      t.db.execute(
          "INSERT INTO t VALUES (1, 'a', 1.50, gen_random_uuid(), '\\x00ff', now(), '0044-03-15 BC',"
              + " E'東\\t\\\\')");
      assertThat(t.keys()).hasSize(1).isEqualTo(t.keysInTable());
      t.db.execute("ALTER TABLE t DETACH PARTITION t1");
      assertThat(t.next().doubt()).contains("altered");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void readsMinimalRowImages(Engine engine) throws SQLException {
    try (Follower t = new Follower(engine, TABLE, "INSERT INTO t VALUES (0, 1), (0, 2)")) {
      t.keys();
      t.db.execute(
          "SET binlog_row_image = MINIMAL",
          "UPDATE t SET v = 9 WHERE id = 1",
          "UPDATE t SET id = 3 WHERE id = 2");
      assertThat(t.keys()).containsExactly("1", "2", "3");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "MYSQL|/* note */ TRUNCATE `t`|truncated",
        "MARIADB|CREATE TABLE u LIKE t;RENAME TABLE t TO old, u TO t|replaced",
        "MYSQL|SET binlog_format = STATEMENT;INSERT INTO t VALUES (0, 1)|as a statement",
        "MYSQL|SET binlog_transaction_compression = ON;INSERT INTO t SELECT 0, ordinal_position FROM information_schema.columns GROUP BY 2|compressed",
        "MYSQL|XA START 'keys';INSERT INTO t VALUES (0, 1);XA END 'keys';XA PREPARE 'keys';XA COMMIT 'keys'|prepared",
        "POSTGRESQL|TRUNCATE t|truncated",
        "POSTGRESQL|ALTER TABLE t ALTER v TYPE int USING v + 1|altered",
        "POSTGRESQL|SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()|slot was lost"
      })
  void aChangeWithoutKeysMeansComparingEverythingOnce(Engine engine, String change, String doubt)
      throws SQLException {
    try (Follower t = new Follower(engine, TABLE)) {
      t.db.execute(change.split(";"));
      assertThat(t.next().doubt()).contains(doubt);
      assertThat(t.keys()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void followsTheLogIntoItsNextFileAndNoticesAnotherLog(Engine engine) throws SQLException {
    try (Follower t = new Follower(engine, TABLE)) {
      t.db.execute(
          "INSERT INTO t VALUES (0, 1)", "FLUSH BINARY LOGS", "INSERT INTO t VALUES (0, 2)");
      assertThat(t.keys()).containsExactly("1", "2");
      // The same file and position, in a log that was begun at another time.
      t.place = t.place.replaceFirst(" [0-9]+ ", " 1000 ");
      assertThat(t.next().doubt()).contains("reset");
      t.place = t.place.replaceFirst("[0-9]+$", "999999");
      assertThat(t.next().doubt()).contains("no longer");
    }
  }
}
