package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each mistake gets one clear message, and changes nothing. */
class WrongInputTest {
  private static final String PASSWORD = "Hunter-2-secret";

  @TempDir Path folder;

  private DirectJob open(Engine engine) {
    DirectJob job = new DirectJob(folder, engine);
    job.source.execute(
        "CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(9))",
        "INSERT INTO customer VALUES (1, 'Ann')");
    return job;
  }

  private static void refused(DirectJob job, Cli.Result result, int code, String... words) {
    result.fails(code, words);
    assertThat(result.err().lines())
        .as("%s", result)
        .singleElement()
        .asString()
        .startsWith("error: ");
    assertThat(result.toString()).doesNotContain(PASSWORD);
    assertThat(job.cli.run("schema", job.target.url(), "--json").succeeds().json().get("tables"))
        .isEmpty();
  }

  private static Cli.Result sync(DirectJob job, String from, String to) {
    return job.cli.run("sync", "--from", from, "--to", to, "--retries", "0");
  }

  @Test
  void aUrlThatNamesNoEngineOrNoDatabase() {
    try (DirectJob job = open(Engine.SQLITE)) {
      String to = job.target.url();
      refused(job, sync(job, "mysq://ann:" + PASSWORD + "@127.0.0.1/shop", to), 2, "mysql://");
      refused(job, sync(job, "mysql://ann:" + PASSWORD + "@127.0.0.1:port/shop", to), 2, "URL");
      refused(job, sync(job, "shop.db", to), 2, "shop.db");
      refused(job, sync(job, to, to), 2, "same");
      assertThat(sync(job, "sqlite:missing.db", to).err()).contains("missing.db");
      assertThat(folder.resolve("missing.db")).doesNotExist();
      job.cli.write("notes.txt", "These words are no database, however many of them there are.");
      refused(job, sync(job, "sqlite:notes.txt", to), 1, "notes.txt");
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SQLITE")
  void aWrongPasswordOrDatabase(Engine engine) {
    try (DirectJob job = open(engine)) {
      var server = job.source.server();
      var wrong = server.withAccount(server.user(), PASSWORD);
      refused(
          job, sync(job, wrong.url(job.source.name()), job.target.url()), 1, "source", "password");
      refused(
          job, sync(job, job.source.url(), wrong.url(job.target.name())), 1, "target", "password");
      refused(job, sync(job, server.url("no_such"), job.target.url()), 1, "no_such", "not there");
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SQLITE")
  void aServerThatCannotBeReached(Engine engine) throws IOException {
    // A port that is ours, and on which nothing listens.
    try (DirectJob job = open(engine);
        Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String away =
          job.source
              .server()
              .withAccount("ann", PASSWORD)
              .throughPort(closed.getLocalPort())
              .url("shop");
      refused(
          job,
          sync(job, away, job.target.url()),
          1,
          "cannot be reached",
          ":" + closed.getLocalPort());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWrongTableOrColumn(Engine engine) {
    try (DirectJob job = open(engine)) {
      refused(job, job.sync("--table", "custmer"), 2, "custmer", "`customer`");
      refused(job, job.define("{customer: {key: nme}}").run(), 2, "nme", "`name`");
      Babelfish.skipBecause(job.source, "has its own error code for an unknown column");
      refused(job, job.define("{customer: {where: nme = 'x'}}").run(), 2, "customer", "nme");
      refused(job, job.define("{q: {query: SELECT nme FROM customer}}").run(), 2, "nme");
      refused(job, job.define("{q: {query: SELECT id FROM custmer}}").run(), 2, "custmer");
    }
  }

  @Test
  void aWrongKeyOrFile() {
    try (DirectJob job = open(Engine.SQLITE)) {
      refused(job, job.define("{customer: {wher: id = 1}}").run(), 2, "job.yaml", "3", "`where`");
      refused(job, job.cli.run("run", "missing.yaml"), 2, "missing.yaml");
      refused(job, job.define("customer").run("--table", "customer"), 2, "--resync");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aMissingGrant(Engine engine) {
    try (DirectJob job = open(engine)) {
      TestDatabase source = job.source;
      String user = "u" + source.name();
      boolean postgres = engine == Engine.POSTGRESQL;
      source.execute(
          "CREATE USER %s %s '%s'"
              .formatted(user, postgres ? "PASSWORD" : "IDENTIFIED BY", PASSWORD));
      try {
        var limited = source.server().withAccount(user, PASSWORD);
        source.execute("GRANT INSERT ON customer TO " + user);
        refused(
            job, sync(job, limited.url(source.name()), job.target.url()), 1, "customer", "Grant");

        if (!postgres) {
          source.execute("GRANT SELECT ON " + job.target.name() + ".* TO " + user);
        }
        refused(job, sync(job, source.url(), limited.url(job.target.name())), 1, "target", "Grant");

        source.execute(
            "REVOKE INSERT ON customer FROM " + user, "GRANT SELECT ON customer TO " + user);
        sync(job, limited.url(source.name()), job.target.url()).succeeds();
        assertThat(job.target.lines("SELECT * FROM customer")).containsExactly("1|Ann");
      } finally {
        source.execute("DROP TABLE customer", "DROP USER " + user);
      }
    }
  }
}
