package dev.rowferry.agent.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.Inspection;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.store.row.TableName;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A direct job that is run again and again, and how many rows each run read in full. */
final class Following implements AutoCloseable {
  final Ferry ferry;
  final TestDatabase source;
  final TestDatabase target;
  final List<String> notices = new java.util.concurrent.CopyOnWriteArrayList<>();
  private final AtomicLong read = new AtomicLong();
  private String yaml = "";

  Following(Engine from, Engine to, Path home) {
    ferry = new Ferry(from, to, home);
    source = ferry.source;
    target = ferry.target;
  }

  Following(Engine from, Path home) {
    this(from, Engine.SQLITE, home);
  }

  /** The source's tables, in YAML's flow style. */
  Following tables(String tables) {
    return job(
        "source: {connection: from, tables: {"
            + tables
            + "}}\ntargets: [{connection: to, create: all}]");
  }

  Following job(String text) {
    yaml = text;
    return this;
  }

  Inspection inspect() {
    return ferry.engine().inspect(ferry.job(yaml));
  }

  /** Runs what `ddl --source` prints, but for grants, which the tests' account has. */
  Following turnOn() {
    source.execute(
        inspect().sourceScript().stream()
            .filter(sql -> !sql.startsWith("GRANT") && !sql.startsWith("ALTER ROLE"))
            .filter(sql -> !sql.lines().allMatch(line -> line.startsWith("--")))
            .toArray(String[]::new));
    return this;
  }

  /** Runs the statements at the source and then the job, and gives "upserted/deleted". */
  String run(String... statements) {
    source.execute(statements);
    return run(RunOptions.DEFAULT);
  }

  String run(RunOptions options) {
    read.set(0);
    notices.clear();
    Progress progress =
        new Progress() {
          @Override
          public void read(TableName table, long rows) {
            read.addAndGet(rows);
          }

          @Override
          public void notice(String text) {
            notices.add(text);
          }
        };
    RunReport report = ferry.engine().run(ferry.job(yaml), options, progress);
    return report.upserted() + "/" + report.deleted();
  }

  long rowsRead() {
    return read.get();
  }

  void assertSame(String query) {
    assertThat(target.lines(query)).containsExactlyInAnyOrderElementsOf(source.lines(query));
  }

  /** Leaves these statements uncommitted. */
  Connection begin(String... statements) throws SQLException {
    Connection open = source.connect();
    open.setAutoCommit(false);
    Jdbc.execute(open, List.of(statements));
    return open;
  }

  String timestamp() {
    return switch (source.engine()) {
      case POSTGRESQL, SQLITE -> "timestamp";
      case MYSQL, MARIADB -> "datetime";
      case SQLSERVER -> "datetime2(7)";
    };
  }

  /** Makes t (id, v, at), whose rows from 1 up are stamped an hour apart in January 2020. */
  Following stampedTable(int rows) {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int, at " + timestamp() + " NULL)",
        IntStream.rangeClosed(1, rows)
            .mapToObj(
                id -> "(%d, 0, '2020-01-%02d %02d:00:00')".formatted(id, 1 + id / 24, id % 24))
            .collect(joining(", ", "INSERT INTO t VALUES ", "")));
    return this;
  }

  @Override
  public void close() {
    ferry.close();
  }
}
