package dev.rowferry.agent.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestBucket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FolderJobTest {
  private static final String CHANGES = "into: 't/{sequence}.csv'";

  @TempDir Path home;
  private Path out;
  private Ferry ferry;

  @BeforeEach
  void start() throws IOException {
    out = Files.createDirectory(home.resolve("out"));
    Files.writeString(
        home.resolve("connections.yaml"), "connections: {out: {url: 'file:out', write: true}}");
    ferry = new Ferry(Engine.POSTGRESQL, Engine.MYSQL, home);
    ferry.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  }

  @AfterEach
  void stop() {
    if (ferry != null) {
      ferry.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.csv", "t.jsonl", "t.parquet"})
  void keepsNullAndEveryTextDistinctFromTableToFileToTable(String file) {
    ferry.source.execute(
        "TRUNCATE t",
        "INSERT INTO t VALUES (1, NULL), (2, ''), (3, 'NULL'), (4, '\\N'), (5, '01220'),"
            + " (6, E'a,\"b\"\\r\\nc'), (7, ' é ')");
    export("into: " + file);
    load("file: " + file);
    assertThat(ferry.target.rows("SELECT v FROM t ORDER BY id"))
        .extracting(row -> row.get(0))
        .containsExactly(null, "", "NULL", "\\N", "01220", "a,\"b\"\r\nc", " é ");
  }

  @ParameterizedTest
  @EnumSource(TestBucket.Store.class)
  void writesToAndReadsFromAnObjectStore(TestBucket.Store store) throws IOException {
    Files.writeString(
        home.resolve("connections.yaml"),
        "connections: {out: {write: true, %s}}".formatted(TestBucket.create(store).connection()));
    String job =
        "source: from\ntargets: [{connection: out, into: t.parquet}, {connection: out, %s}]"
            .formatted(CHANGES);
    ferry.run(job);
    ferry.source.execute("DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (3, 'c')");
    ferry.run(job);
    assertThat(ferry.run(job).changed()).isFalse();
    load("file: t.parquet");
    assertThat(ferry.target.lines("SELECT * FROM t ORDER BY id")).containsExactly("2|b", "3|c");
    load("file: t/0000000002.csv");
    assertThat(ferry.target.lines("SELECT id, _op FROM t ORDER BY id"))
        .containsExactly("1|delete", "3|upsert");
  }

  @Test
  void sendsOnlyWhatChangedInASourceFile() throws IOException {
    ferry.target.execute("CREATE TABLE t (id int PRIMARY KEY, born date, zip varchar(5))");
    Files.writeString(out.resolve("t.csv"), "ID;Born;Zip\r\n1;1980-03-14;01220\r\n2;;9\r\n3;;\r\n");
    load("file: t.csv");
    Files.writeString(out.resolve("t.csv"), "ID,Born,Zip\n2,2001-01-01,9\n1,1980-03-14,01220\n");
    RunReport report = load("file: t.csv");
    assertThat(List.of(report.upserted(), report.deleted())).containsExactly(1L, 1L);

    Files.writeString(out.resolve("t.csv"), "ID,Born,Zip\n1,1980-03-14,01220\n2,\"2001");
    assertThatThrownBy(() -> load("file: t.csv")).hasMessageContaining("Line 3 of t.csv");
    assertThatThrownBy(() -> load("file: u.csv")).hasMessageContaining("There is no file u.csv");
    assertThat(ferry.target.lines("SELECT * FROM t ORDER BY id"))
        .containsExactly("1|1980-03-14|01220", "2|2001-01-01|9");
  }

  @Test
  void writesAFileOfChangesForEachLog() throws IOException {
    export(CHANGES);
    ferry.source.execute("DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (3, 'c')");
    export(CHANGES);
    export(CHANGES);
    assertThat(names("t")).containsExactly("0000000001.csv", "0000000002.csv");
    assertThat(lines("t/0000000001.csv")).containsExactly("_op,id,v", "upsert,1,a", "upsert,2,b");
    assertThat(lines("t/0000000002.csv"))
        .containsExactlyInAnyOrder("_op,id,v", "upsert,3,c", "delete,1,");
  }

  @Test
  void numbersOnAfterTheHomeIsLost() throws IOException {
    export(CHANGES);
    ferry.source.execute("DELETE FROM t WHERE id = 1");
    delete(home.resolve("jobs"));
    export(CHANGES);
    assertThat(names("t")).containsExactly("0000000001.csv", "0000000002.csv");
    assertThat(lines("t/0000000002.csv")).containsExactly("_op,id,v", "snapshot,2,b");
  }

  @Test
  void writesEachChangeOnceThoughARunDiesBetweenItsFiles() throws IOException {
    ferry.source.execute("CREATE TABLE u (id int PRIMARY KEY)");
    String both = "into: '{table}/{sequence}.csv'";
    export(both);
    ferry.source.execute("INSERT INTO t VALUES (3, 'c')", "INSERT INTO u VALUES (7)");
    // The second table's file cannot appear, and by then the first one's has.
    Files.createDirectories(out.resolve("u/0000000002.csv"));
    assertThatThrownBy(() -> export(both)).hasMessageContaining("u/0000000002.csv");
    assertThat(names("t")).hasSize(2);
    Files.delete(out.resolve("u/0000000002.csv"));

    ferry.source.execute("INSERT INTO t VALUES (4, 'd')");
    export(both);
    assertThat(names("t")).hasSize(3);
    assertThat(lines("t/0000000002.csv")).containsExactly("_op,id,v", "upsert,3,c");
    assertThat(lines("t/0000000003.csv")).containsExactly("_op,id,v", "upsert,4,d");
    assertThat(lines("u/0000000002.csv")).containsExactly("_op,id", "upsert,7");
  }

  @Test
  void getsPastALogThatAChangeFileCannotHold() throws IOException {
    String ascii = CHANGES + ", csv: {encoding: ascii}";
    export(ascii);
    ferry.source.execute("UPDATE t SET v = CASE id WHEN 1 THEN 'é' ELSE 'B' END");
    assertThatThrownBy(() -> export(ascii)).hasMessageContaining("id=1");
    ferry.source.execute("UPDATE t SET v = 'e' WHERE id = 1");
    export(ascii);
    assertThat(names("t")).containsExactly("0000000001.csv", "0000000003.csv");
    assertThat(lines("t/0000000003.csv")).contains("upsert,1,e", "upsert,2,B");
  }

  @Test
  void keepsAWholeTableFileEqualToTheTable() throws IOException {
    export("");
    ferry.source.execute("DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (3, 'c')");
    export("");
    assertThat(lines("t.csv")).containsExactlyInAnyOrder("id,v", "2,b", "3,c");
    Files.delete(out.resolve("t.csv"));
    export("");
    assertThat(lines("t.csv")).hasSize(3);
    ferry.source.execute("ALTER TABLE t ADD n int DEFAULT 7");
    export("csv: {delimiter: ;}");
    assertThat(lines("t.csv")).containsExactlyInAnyOrder("id;v;n", "2;b;7", "3;c;7");
  }

  @Test
  void removesTheDraftOfARunThatWasKilledLongAgo() throws IOException {
    Files.setLastModifiedTime(
        Files.createFile(out.resolve(".rowferry-old.tmp")), FileTime.fromMillis(0));
    Files.createFile(out.resolve(".rowferry-new.tmp"));
    export("");
    assertThat(names("")).containsExactly(".rowferry", ".rowferry-new.tmp", "t.csv");
  }

  @Test
  void leavesAFileThatIsNotItsOwn() throws IOException {
    Files.writeString(out.resolve("t.csv"), "precious\n");
    assertThatThrownBy(() -> export("")).hasMessageContaining("which this job did not write");
    assertThat(lines("t.csv")).containsExactly("precious");
    export("", Flag.ADOPT);
    assertThat(lines("t.csv")).containsExactly("id,v", "1,a", "2,b");
    assertThatThrownBy(() -> ferry.run("name: other\nsource: from\ntargets: out"))
        .hasMessageContaining("is claimed by the job job");
  }

  @Test
  void doesNotEmptyAFileAfterTheHomeIsLost() throws IOException {
    ferry.source.execute("INSERT INTO t SELECT n, 'x' FROM generate_series(3, 200) n");
    export("");
    ferry.source.execute("TRUNCATE t");
    delete(home.resolve("jobs"));
    assertThatThrownBy(() -> export("")).hasMessageContaining("200 of the 200 rows of t.csv");
    assertThat(lines("t.csv")).hasSize(201);
    export("", Flag.ALLOW_DELETES);
    assertThat(lines("t.csv")).containsExactly("id,v");
  }

  @Test
  void keepsATablesNameInsideTheFolder() throws IOException {
    ferry.source.execute(
        "CREATE TABLE \"../a/b\" (v text)", "INSERT INTO \"../a/b\" VALUES ('=x')");
    export("");
    assertThat(names("")).containsExactly("%2E.%2Fa%2Fb.csv", ".rowferry", "t.csv");
    assertThat(ferry.notices).anyMatch(text -> text.startsWith("1 value of %2E.%2Fa%2Fb.csv got"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "into: t.xlsx",
        "operation: upsert",
        "into: '{date}.csv'",
        "into: .rowferry/t.csv"
      })
  void refusesWhatAFolderCannotDo(String options) throws IOException {
    assertThatThrownBy(() -> export(options)).isInstanceOf(InvalidInput.class);
    assertThat(names("")).isEmpty();
  }

  private void export(String options, Flag... flags) {
    ferry.run("source: from\ntargets: {connection: out, " + options + "}", flags);
  }

  private RunReport load(String options) {
    return ferry.run(
        "name: load\nsource: {connection: out, tables: {t: {key: id, %s}}}\ntargets: to"
            .formatted(options));
  }

  private List<String> lines(String file) throws IOException {
    return Files.readAllLines(out.resolve(file));
  }

  private List<String> names(String folder) throws IOException {
    try (Stream<Path> files = Files.list(out.resolve(folder))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
