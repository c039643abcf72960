package dev.rowferry.agent.files;

import static dev.rowferry.agent.files.TestFiles.read;
import static dev.rowferry.agent.files.TestFiles.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FilePropertiesTest {
  @Provide
  Arbitrary<TestFiles.Table> tables() {
    Arbitrary<String> text =
        Arbitraries.of(
                "a", "1", " ", ",", ";", "\t", "\"", "'", "\r", "\n", "\\N", "=", "é", "§", "😀",
                "\ufeff", "sep=", "NULL")
            .list()
            .ofMaxSize(4)
            .map(parts -> String.join("", parts));
    return text.filter(name -> !name.isEmpty())
        .list()
        .uniqueElements()
        .ofMinSize(1)
        .ofMaxSize(3)
        .flatMap(
            names ->
                text.injectNull(0.25)
                    .list()
                    .ofSize(names.size())
                    .list()
                    .ofMinSize(1)
                    .ofMaxSize(6)
                    .map(
                        rows ->
                            new TestFiles.Table(
                                names.stream().map(n -> new Column(n, LogicalType.TEXT)).toList(),
                                rows)));
  }

  @Provide
  Arbitrary<String> files() {
    return Arbitraries.of("p.csv", "p.tsv", "p.jsonl", "p.parquet");
  }

  @Provide
  Arbitrary<String> spellings() {
    return Arbitraries.of(
        "", "delimiter: ';'", "delimiter: §", "delimiter: ' '", "encoding: UTF-16");
  }

  @Property(seed = "1", tries = 600)
  void textAndNullComeBackExactly(
      @ForAll("tables") TestFiles.Table table,
      @ForAll("files") String name,
      @ForAll("spellings") String spelling) {
    byte[] file =
        write(name, table.columns(), table.rows(), "csv: {exact: true, " + spelling + "}");
    assertThat(read(name, file, "csv: {" + spelling + "}")).isEqualTo(table);
  }

  @Property(seed = "2", tries = 400)
  void aDamagedFileIsReadOrRefusedWithAReason(
      @ForAll("tables") TestFiles.Table table,
      @ForAll("files") String name,
      @ForAll int place,
      @ForAll byte other) {
    byte[] file = write(name, table.columns(), table.rows(), "");
    file[Math.floorMod(place, file.length)] = other;
    try {
      TestFiles.Table read = read(name, file, "");
      assertThat(read.rows()).allMatch((List<String> row) -> row.size() == read.columns().size());
    } catch (Failure e) {
      assertThat(e.problem()).contains(name);
    }
  }
}
