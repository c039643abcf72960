package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class TypeRoundTripTest {
  @TempDir Path folder;

  static Stream<Arguments> pairings() {
    return Stream.of(Engine.values())
        .flatMap(from -> Stream.of(Engine.values()).map(to -> Arguments.of(from, to)));
  }

  @ParameterizedTest
  @MethodSource("pairings")
  void everyValueArrivesOrIsRefusedByName(Engine from, Engine to) throws SQLException {
    try (JvmZone zone = new JvmZone(JvmZone.NEW_YORK);
        Session source = new Session(from);
        Session target = new Session(to)) {
      Map<Boolean, List<Sample>> refused =
          Samples.of(from, target.server).stream()
              .collect(Collectors.partitioningBy(sample -> sample.refusedBy().contains(to)));
      SampleTable table = new SampleTable("t", refused.get(false));
      table.createIn(source.server);
      List<Column> columns = source.describe("t").columns();

      try (DirectJobs jobs = new DirectJobs(folder, source, target)) {
        jobs.run("t");
      }
      table.assertHeldBy(target, columns, 0);
      if (from == to) {
        assertThat(target.describe("t").columns()).isEqualTo(columns);
      }

      zone.moveTo(ZoneOffset.UTC);
      try (DirectJobs jobs = new DirectJobs(folder, source, target)) {
        assertThat(jobs.run("t").changed()).isFalse();

        assertThat(jobs.differences("t")).isEmpty();
        table.rotateIn(source.server);
        assertThat(jobs.differences("t"))
            .containsExactlyInAnyOrderElementsOf(table.changedByRotation());
        jobs.run("t");
        table.assertHeldBy(target, columns, 1);

        for (Sample sample : refused.get(true)) {
          String name = "refused" + refused.get(true).indexOf(sample);
          new SampleTable(name, List.of(sample)).createIn(source.server);
          assertThatThrownBy(() -> jobs.run(name), "%s %s", sample, sample.literals())
              .isInstanceOf(Failure.class)
              .hasMessageContainingAll(name + ".c0", "key id");
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void tellsApartKeysAndValuesThatDriversConfuse(Engine to) throws SQLException {
    try (Session source = new Session(Engine.MYSQL);
        Session target = new Session(to);
        DirectJobs jobs = new DirectJobs(folder, source, target)) {
      source.server.execute(
          "CREATE TABLE t (id bigint unsigned PRIMARY KEY, flag tinyint(1), ratio float)",
          "INSERT INTO t VALUES (18446744073709551613, 4, 1.234567),"
              + " (18446744073709551614, 4, 1.234567), (18446744073709551615, 4, 1.234567)");
      jobs.run("t");

      source.server.execute(
          "UPDATE t SET flag = 5 WHERE id = 18446744073709551614",
          "UPDATE t SET ratio = 1.234568 WHERE id = 18446744073709551615");

      assertThat(jobs.run("t").upserted()).isEqualTo(2);
      assertThat(target.read(target.describe("t")))
          .containsExactly(
              "18446744073709551613|4|1.234567",
              "18446744073709551614|5|1.234567",
              "18446744073709551615|4|1.234568");
    }
  }
}
