package dev.rowferry.agent.dialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A column that the user made either holds a value as it is, or the run names it and stops. */
class ExistingColumnsTest {
  /** The last value that a type holds, and values that it would change or refuse. */
  private record Edge(String type, String held, List<String> refused) {}

  @TempDir Path folder;

  private static Edge edge(String type, String held, String... refused) {
    return new Edge(type, held, List.of(refused));
  }

  private static List<Edge> edges(Engine engine) {
    return switch (engine) {
      case MYSQL, MARIADB ->
          List.of(
              edge("tinyint", "127", "128", "1.5"),
              edge("int unsigned", "4294967295", "4294967296", "-1"),
              edge("bigint unsigned", "18446744073709551615", "18446744073709551616", "-1"),
              edge("decimal(4,2)", "99.99", "100", "0.001"),
              edge("float", "1.234567", "1.23456789", "1e39"),
              edge("float(7,2)", "0.07", "0.125", "100000"),
              edge("double(20,2)", "1234567.89", "0.001"),
              edge("bit(4)", "15", "16", "-1"),
              edge("bit(64)", "18446744073709551615", "18446744073709551616", "-1"),
              edge("year", "2155", "2156", "24"),
              edge("date", "9999-12-31", "10000-01-01", "2024-01-01 00:00:01"),
              edge("datetime(2)", "2024-01-01 00:00:00.99", "2024-01-01 00:00:00.999"),
              edge("timestamp NULL", "2038-01-19 03:14:07+00:00", "1969-12-31 00:00:00+00:00"),
              edge("time", "838:59:59", "839:00:00", "00:00:00.5"),
              edge("char(2)", "ab", "abc", "a "),
              edge("varchar(2)", "a ", "ab "),
              edge("tinytext", "x".repeat(255), "x".repeat(255) + " "),
              edge("varchar(9) CHARACTER SET latin1", "é€", "я"),
              edge("varchar(9) CHARACTER SET utf8mb3", "я", "😀"),
              edge("binary(2)", "\\x0100", "\\x01"),
              edge("enum('a','b')", "b", "A", "1", "a ", ""),
              edge("set('a','b')", "a,b", "b,a", "a,a", "A", "3"),
              engine == Engine.MYSQL
                  ? edge(
                      "json",
                      "[18446744073709551615, 0.1]",
                      "[0.12345678901234567890]",
                      "[123456789012345678901]",
                      "{\"a\": 1, \"a\": 2}")
                  : edge("json", "[0.12345678901234567890]", "{"));
      case POSTGRESQL ->
          List.of(
              edge("smallint", "32767", "32768"),
              edge("numeric(4,2)", "99.99", "100", "0.001"),
              edge("numeric(4,-2)", "1200", "1250"),
              edge("money", "0.01", "0.001"),
              edge("oid", "4294967295", "-1"),
              edge("real", "1.234567", "1.23456789", "1e-60"),
              edge("date", "2024-02-29", "2023-02-29"),
              edge("timestamp(2)", "2024-01-01 00:00:00.99", "2024-01-01 00:00:00.999"),
              edge("time(0)", "24:00:00", "24:00:01", "00:00:00.5"),
              edge("interval(1)", "00:00:00.1", "00:00:00.15"),
              edge("interval day", "3 days", "25:00:00"),
              edge("varchar(2)", "a ", "ab "),
              edge("text", "ab", "a\0b"),
              edge("name", "x".repeat(63), "x".repeat(64)),
              edge("jsonb", "[0.12345678901234567890]", "{\"a\": 1, \"a\": 2}"));
      case SQLSERVER ->
          List.of(
              edge("tinyint", "255", "256", "-1"),
              edge("smallint", "32767", "32768"),
              edge("decimal(4,2)", "99.99", "100", "0.001"),
              edge("smallmoney", "214748.3647", "214748.3648"),
              edge("money", "922337203685477.5807", "922337203685477.5808"),
              edge("datetime", "2024-01-01 23:59:59.997", "2024-01-01 23:59:59.999", "1752-12-31"),
              edge("smalldatetime", "2079-06-06 23:59:00", "2079-06-07", "2024-01-01 00:00:30"),
              edge("time(0)", "23:59:59", "24:00:00"),
              edge("varchar(2) COLLATE Latin1_General_CI_AS", "é€", "я", "ab "),
              edge("nvarchar(3)", "a😀", "😀😀", "abc "));
      case SQLITE ->
          List.of(
              edge("INTEGER", "9223372036854775807", "9223372036854775808", "1.5"),
              edge(
                  "DECIMAL(30,2)",
                  "9007199254740993.00",
                  "90071992547409.931",
                  "900719925474099.31"),
              edge(
                  "NUMERIC",
                  "0.30000000000000004",
                  "0.12345678901234567890",
                  "18446744073709551615"),
              edge("REAL", "0.1", "NaN", "-0.0"),
              edge("STRING", "12", "012", "1.0", " 1"));
    };
  }

  @ParameterizedTest
  @EnumSource
  void holdsAValueOrNamesItsKeyAndColumn(Engine engine) throws SQLException {
    SoftAssertions softly = new SoftAssertions();
    try (Session source = new Session(Engine.SQLITE);
        Session target = new Session(engine);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      SampleTable.allowEverything(target.server);
      int tables = 0;
      for (Edge edge : edges(engine)) {
        String name = "t" + tables++;
        target.server.execute(
            "CREATE TABLE %s (id int PRIMARY KEY, c %s)".formatted(name, edge.type()));
        source.server.execute("CREATE TABLE " + name + " (id int PRIMARY KEY, c text)");
        source.load(source.describe(name), "1|" + edge.held());
        jobs.run(name);
        for (String value : edge.refused()) {
          source.server.execute("DELETE FROM " + name + " WHERE id = 77");
          source.load(source.describe(name), "77|" + value);
          softly
              .assertThat(String.valueOf(catchThrowable(() -> jobs.run(name))))
              .as("%s into %s", value, edge.type())
              .contains("Failure", name + ".c", "77");
        }
        softly
            .assertThat(target.read(target.describe(name)))
            .as(edge.type())
            .containsExactly("1|" + edge.held());
      }
    }
    softly.assertAll();
  }

  @ParameterizedTest
  @EnumSource
  void writesNullWhereTheColumnHasADefault(Engine engine) throws SQLException {
    try (Session source = new Session(Engine.SQLITE);
        Session target = new Session(engine);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      target.server.execute("CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 7)");
      source.server.execute(
          "CREATE TABLE t (id int PRIMARY KEY, n int)", "INSERT INTO t VALUES (1, NULL)");
      jobs.run("t");
      source.server.execute("INSERT INTO t VALUES (2, NULL)");
      jobs.run("t");

      assertThat(target.read(target.describe("t"))).containsExactly("1|NULL", "2|NULL");
    }
  }

  @ParameterizedTest
  @EnumSource
  void namesTheRowThatRepeatsAUniqueValue(Engine engine) throws SQLException {
    try (Session source = new Session(Engine.SQLITE);
        Session target = new Session(engine);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      Babelfish.skipBecause(target.server, "cannot return to a savepoint after a failed bulk copy");
      target.server.execute("CREATE TABLE t (id int PRIMARY KEY, n int UNIQUE)");
      source.server.execute(
          "CREATE TABLE t (id int PRIMARY KEY, n int)",
          "INSERT INTO t VALUES (1, 5), (77, 5), (99, 6)");

      assertThatThrownBy(() -> jobs.run("t")).hasMessageContainingAll("unique", "77");
      assertThat(target.server.lines("SELECT * FROM t")).isEmpty();
    }
  }

  @Test
  void bringsEveryDoubleWholeThroughMysqlsJsonParser() throws SQLException {
    Random random = new Random(1);
    List<Double> numbers = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      numbers.add(random.nextGaussian() * Math.pow(10, random.nextInt(-8, 9)));
      numbers.add(random.nextGaussian() * Math.pow(10, random.nextInt(-250, 250)));
    }
    String quoted = "\"a \\\" 920.0864349327219\"";
    String document =
        numbers.stream().map(Floats::text).collect(joining(", ", "[", ", " + quoted + "]"));
    try (Session source = new Session(Engine.SQLITE);
        Session target = new Session(Engine.MYSQL);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      source.server.execute(
          "CREATE TABLE t (id int PRIMARY KEY, c text)",
          "INSERT INTO t VALUES (1, '" + document + "')");
      target.server.execute("CREATE TABLE t (id int PRIMARY KEY, c json)");

      jobs.run("t");

      String stored = target.server.lines("SELECT c FROM t").get(0);
      assertThat(stored).endsWith(quoted + "]");
      assertThat(
              Pattern.compile(", ")
                  .splitAsStream(stored.substring(1))
                  .limit(numbers.size())
                  .map(Double::valueOf))
          .containsExactlyElementsOf(numbers);
    }
  }

  @Test
  void neverMergesKeysThatSqlServerTakesAsOne() throws SQLException {
    try (Session source = new Session(Engine.SQLITE);
        Session target = new Session(Engine.SQLSERVER);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      source.server.execute(
          "CREATE TABLE t (k text PRIMARY KEY)", "INSERT INTO t VALUES ('bug'), ('Bug'), ('bar')");
      jobs.run("t");
      source.server.execute("INSERT INTO t VALUES ('bar ')");

      assertThatThrownBy(() -> jobs.run("t")).hasMessageContainingAll("as the same", "bar ");
      assertThat(target.read(target.describe("t"))).containsExactly("Bug", "bar", "bug");
    }
  }

  @Test
  void cutsToWhatADatetimeHoldsOnlyWhenAllowed() throws SQLException {
    try (Session source = new Session(Engine.SQLITE);
        Session target = new Session(Engine.SQLSERVER);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      String create = "CREATE TABLE t (id int PRIMARY KEY, c datetime)";
      target.server.execute(create);
      source.server.execute(create, "INSERT INTO t VALUES (1, '2024-12-31 23:59:59.9999')");

      jobs.run("t", "{}", "allow_loss: time_precision");

      assertThat(target.read(target.describe("t"))).containsExactly("1|2024-12-31 23:59:59.997");
    }
  }
}
