package dev.rowferry.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  private static final String JOB = "{name: j, agent: hq, source: a, targets: b}";

  @TempDir Path folder;

  private static Credential populate(TestFleet fleet) {
    ScriptedAgent agent = fleet.agent("hq", "");
    fleet.apply(JOB);
    agent.report(
        Run.newBuilder().setId("1").setJob("j").setFinishedAt(7).setOutcome(Run.Outcome.OK));
    return agent.credential;
  }

  private static void assertPopulated(TestFleet fleet) {
    assertThat(fleet.job("j").getDefinition().getText()).isEqualTo(JOB);
    assertThat(fleet.job("j").getLastSuccessAt()).isEqualTo(7);
    assertThat(fleet.job("j").getAgent()).isEqualTo("hq");
  }

  @Test
  void aBackupRestoresTheFleetAboveItsEarlierEpochs() throws IOException {
    Path copy = Home.at(folder.resolve("restored")).folder("controller").resolve("controller.db");
    Credential agent;
    long epoch;
    try (TestFleet fleet = new TestFleet(folder.resolve("first"))) {
      agent = populate(fleet);
      epoch = fleet.job("j").getEpoch();
      Controller.backUp(fleet.home, copy);
      assertThat(Files.getPosixFilePermissions(copy))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      assertThatThrownBy(() -> Controller.backUp(fleet.home, copy)).hasMessageContaining("exists");
    }
    try (TestFleet fleet = new TestFleet(folder.resolve("restored"))) {
      assertPopulated(fleet);
      assertThat(fleet.connect(agent, Map.of()).first.getJobs(0).getEpoch()).isGreaterThan(epoch);
    }
  }

  @Test
  void postgresqlHoldsEverythingForOneControllerAtATime() throws Exception {
    try (TestDatabase database = TestDatabase.create(Engine.POSTGRESQL)) {
      Controller.Settings settings =
          new Controller.Settings(Controller.Settings.LOOPBACK.listen(), null, database.url());
      Credential agent;
      try (TestFleet fleet = new TestFleet(folder.resolve("first"), settings)) {
        agent = populate(fleet);
        assertThatThrownBy(() -> new TestFleet(folder.resolve("second"), settings))
            .hasMessageContaining("Another controller is using this store");
        database.rows(
            "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())");
        assertThatThrownBy(fleet.controller::await)
            .hasMessageContaining("lost its connection to the store");
      }
      try (TestFleet fleet = new TestFleet(folder.resolve("second"), settings)) {
        assertPopulated(fleet);
        assertThat(fleet.connect(agent, Map.of()).first.getJobsCount()).isEqualTo(1);
      }
    }
  }

  @Test
  void opensTheFirstVersionAndRefusesALaterOne() throws IOException {
    Path file = Home.at(folder).folder("controller").resolve("controller.db");
    Jdbi sqlite = Jdbi.create("jdbc:sqlite:" + file);
    try (InputStream sample = StoreTest.class.getResourceAsStream("/store-1.sql")) {
      String script = new String(sample.readAllBytes(), UTF_8);
      sqlite.useHandle(handle -> handle.createScript(script).executeAsSeparateStatements());
    }
    try (TestFleet fleet = new TestFleet(folder)) {
      assertPopulated(fleet);
      assertThatThrownBy(() -> new TestFleet(folder))
          .hasMessageContaining("Another controller is running");
    }
    sqlite.useHandle(
        handle ->
            handle.execute(
                "INSERT INTO flyway_schema_history VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', 1, '', '2030-01-01 00:00:00', 1, 1)"));
    assertThatThrownBy(() -> new TestFleet(folder)).hasMessageContaining("at version 99");
  }
}
