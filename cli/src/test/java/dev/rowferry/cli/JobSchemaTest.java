package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.JobParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobSchemaTest {
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
          .getSchema(Json.text(JobSchema.schema()));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{source: a, targets: b}",
        "{source: a, publish: {drop: d, feed: f, keep: 30d}, every: 1h30m, retries: 0}",
        "{subscribe: {drop: d, feed: f}, targets: [b, {connection: c, allow_loss: zero_dates}]}",
        "{source: {connection: a, tables: [t, {u: {key: [x, y], max_deletes: 5%}}]}, targets: b}",
        "{source: {connection: a, tables: {t: null, u: {set: {x: null, y: 1}}}}, targets: b}",
        "{source: {connection: a, subset: {root: t, limit: 100}}, targets: b, after: other}",
        "{connections: {a: 'sqlite:a.db', b: {url: 'sqlite:b.db', write: yes}}, source: a, targets: b}"
      })
  void acceptsWhatTheParserAccepts(String job) {
    assertThat(JobParser.parse(job, "job.yaml").name()).isEqualTo("job");
    assertThat(SCHEMA.validate(job, InputFormat.YAML)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{source: a}",
        "{source: a, targets: b, publish: {drop: d, feed: f}}",
        "{source: a, targets: b, shedule: daily}",
        "{source: a, targets: b, every: often}",
        "{source: a, targets: b, retries: -1}",
        "{source: a, targets: {connection: b, operation: merge}}",
        "{source: {connection: a, tables: {t: {keys: id}}}, targets: b}",
        "{source: {connection: a, tables: {t: {deletes: maybe}}}, targets: b}"
      })
  void refusesWhatTheParserRefuses(String job) {
    assertThatThrownBy(() -> JobParser.parse(job, "job.yaml")).isInstanceOf(InvalidInput.class);
    assertThat(SCHEMA.validate(job, InputFormat.YAML)).isNotEmpty();
  }

  @Test
  void acceptsEveryJobThatShipsWithTheProduct() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of(".."), 4)) {
      files =
          all.filter(file -> file.toString().matches("..[/\\\\](examples|deploy).*\\.yaml"))
              .toList();
    }
    int jobs = 0;
    for (Path file : files) {
      String text = Files.readString(file);
      if (text.lines().anyMatch(line -> line.matches("(source|subscribe):.*"))) {
        assertThat(SCHEMA.validate(text, InputFormat.YAML)).as("%s", file).isEmpty();
        jobs++;
      }
    }
    assertThat(jobs).isPositive();
  }
}
