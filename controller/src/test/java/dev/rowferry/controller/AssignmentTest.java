package dev.rowferry.controller;

import static dev.rowferry.controller.TestFleet.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.controller.store.JobStore;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.Applied;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.CommandOutput;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.Dispatch;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.JobFile;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Output;
import dev.rowferry.proto.wire.Page;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.Up;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AssignmentTest {
  @TempDir Path folder;
  private TestFleet fleet;

  @BeforeEach
  void start() {
    fleet = new TestFleet(folder);
  }

  @AfterEach
  void stop() {
    fleet.close();
  }

  private static String job(String name, String agent) {
    return "name: " + name + "\nagent: " + agent + "\nsource: a\ntargets: b\n";
  }

  private static Run.Builder run(String job, int number, Run.Outcome outcome) {
    return Run.newBuilder()
        .setJob(job)
        .setId("run " + number)
        .setStartedAt(number)
        .setFinishedAt(number)
        .setOutcome(outcome);
  }

  @Test
  void applyKeepsVersionsAndShowsWhatChanges() {
    ScriptedAgent agent = fleet.agent("hq", "");
    assertThat(fleet.apply(job("j", "hq")).getJobs(0).getEffect())
        .isEqualTo(Applied.Effect.CREATED);
    assertThat(fleet.apply(job("j", "hq").replace("\n", "\r\n")).getJobs(0).getEffect())
        .isEqualTo(Applied.Effect.UNCHANGED);
    String changed = job("j", "hq") + "every: 5m\n";
    ApplyRequest dryRun =
        ApplyRequest.newBuilder()
            .setDryRun(true)
            .addFiles(JobFile.newBuilder().setText(changed))
            .build();
    assertThat(fleet.admin(stub -> stub.applyJobs(dryRun)).getJobs(0).getDiffList())
        .contains("+every: 5m");
    assertThat(fleet.job("j").getDefinition().getVersion()).isEqualTo(1);

    fleet.apply(changed);
    fleet.admin(stub -> stub.pauseJob(named("j")));
    assertThat(fleet.admin(stub -> stub.listVersions(named("j"))).getVersionsList())
        .extracting(Definition::getText)
        .containsExactly(changed, job("j", "hq"));
    fleet.admin(stub -> stub.deleteJob(named("j")));

    assertThat(agent.assignments().get(0).getVersion()).isEqualTo(1);
    assertThat(agent.assignments().get(0).getText()).isEqualTo(changed);
    assertThat(agent.assignments().get(0).getPaused()).isTrue();
    assertThat(agent.assignments()).isEmpty();
  }

  @Test
  void oneRefusedFileAppliesNone() {
    fleet.agent("hq", "");
    Map.of(
            job("x", "hq") + "connections: {a: 'sqlite:x'}",
            "`connections` is not allowed",
            job("x", "hq") + "description: ${HOME}",
            "no environment variable",
            "{agent: hq, source: b, targets: a}",
            "`a`, which is read-only on hq",
            "{agent: hq, source: a, targets: {connection: b, into: ../x.csv}}",
            "leaves its connection's folder",
            job("x", "hq") + "after: good",
            "in a circle")
        .forEach(
            (text, message) ->
                assertThatThrownBy(() -> fleet.apply(job("good", "hq") + "after: x", text))
                    .isInstanceOf(InvalidInput.class)
                    .hasMessageContaining(message));
    assertThat(fleet.admin(stub -> stub.listJobs(Nothing.getDefaultInstance())).getJobsList())
        .isEmpty();
  }

  @Test
  void aLostMembersJobMovesWithAHigherEpochAndDoesNotMoveBack() {
    ScriptedAgent first = fleet.agent("w1", "pool");
    fleet.apply(job("j", "pool"));
    long epoch = first.assignments().get(0).getEpoch();
    ScriptedAgent second = fleet.agent("w2", "pool");
    first.disconnect();
    while (fleet.job("j").getState() != JobView.State.OFFLINE) {
      Thread.onSpinWait();
    }
    fleet.controller.services().fleet().settle();
    assertThat(fleet.job("j").getAgent()).isEqualTo("w1");

    fleet.clock.skip(Duration.ofSeconds(16));
    assertThat(second.assignments().get(0).getEpoch()).isGreaterThan(epoch);
    ScriptedAgent back = fleet.connect(first.credential, Map.of("j", epoch));
    assertThat(back.first.getJobsList()).isEmpty();
    assertThat(back.report(run("j", 1, Run.Outcome.FAILED)).getRefusal()).isEmpty();
    assertThat(fleet.job("j").hasLastRun()).isFalse();
  }

  @Test
  void anEpochRisesAboveAnyThatAnAgentReports() {
    ScriptedAgent agent = fleet.agent("hq", "");
    fleet.apply(job("j", "hq"));
    long future = agent.assignments().get(0).getEpoch() * 2;
    assertThat(fleet.connect(agent.credential, Map.of("j", future)).first.getJobs(0).getEpoch())
        .isGreaterThan(future);
    assertThat(agent.end()).hasMessageContaining("Another process has connected");
  }

  @Test
  void fleetKeysAreThoseOfTheSameFeed() {
    ScriptedAgent reader = fleet.agent("r", "");
    fleet.agent("w", "");
    fleet.agent("other", "");
    fleet.apply(
        "{name: r, agent: r, source: a, publish: {drop: b, feed: f}}",
        "{name: w, agent: w, subscribe: {drop: a, feed: f}, targets: b}",
        "{name: o, agent: other, subscribe: {drop: a, feed: g}, targets: b}");
    Assignment assignment = reader.assignments().get(0);
    assertThat(assignment.getRecipientsList()).containsExactly("key of r", "key of w");
    assertThat(assignment.getPublishersList()).containsExactly("key of r");
    fleet.admin(stub -> stub.revokeAgent(named("w")));
    assertThat(reader.assignments().get(0).getRecipientsList()).containsExactly("key of r");
  }

  @Test
  void aRunTriggersItsFollowersOnOtherAgents() {
    ScriptedAgent leader = fleet.agent("one", "");
    ScriptedAgent follower = fleet.agent("two", "");
    fleet.apply(
        job("j", "one"),
        job("changed", "two") + "after: {job: j, when: changed}",
        job("failed", "two") + "after: {job: j, when: failed}",
        job("ok", "two") + "after: j");
    follower.disconnect();
    leader.report(run("j", 1, Run.Outcome.OK).setChanged(true));
    leader.report(run("j", 2, Run.Outcome.FAILED));
    leader.report(run("j", 3, Run.Outcome.OK));
    assertThat(fleet.connect(follower.credential, Map.of()).first.getJobsList())
        .extracting(Assignment::getTrigger)
        .containsExactly("run 1", "run 2", "run 3");
  }

  @Test
  void historyIsBoundedAndHoldsEachRunOnce() {
    ScriptedAgent agent = fleet.agent("hq", "");
    fleet.apply(job("j", "hq"));
    for (int i = 1; i <= JobStore.RUNS_KEPT + 3; i++) {
      agent.report(run("j", i, Run.Outcome.OK));
    }
    agent.report(run("j", 100, Run.Outcome.OK));
    assertThat(
            fleet
                .admin(stub -> stub.listRuns(Page.newBuilder().setName("j").setLimit(1000).build()))
                .getRunsList())
        .hasSize(JobStore.RUNS_KEPT)
        .doesNotHaveDuplicates();
    assertThat(fleet.job("j").getLastSuccessAt()).isEqualTo(JobStore.RUNS_KEPT + 3);
  }

  @Test
  void aCommandGoesToTheJobsAgentAndFailsWithItsLink() {
    ScriptedAgent agent = fleet.agent("hq", "");
    fleet.apply(job("j", "hq"));
    Command run =
        Command.newBuilder().setVerb("run").setSubject("j").addOptions("--table=t").build();
    Iterator<Output> output = fleet.admin.admin().execute(run);
    Dispatch dispatch = agent.next(Down::hasDispatch).getDispatch();
    assertThat(dispatch.getCommand()).isEqualTo(run);
    agent.send(
        Up.newBuilder()
            .setOutput(
                CommandOutput.newBuilder()
                    .setId(dispatch.getId())
                    .setOutput(Output.newBuilder().setOut("text"))));
    assertThat(output.next().getOut()).isEqualTo("text");

    agent.disconnect();
    assertThatThrownBy(() -> fleet.admin.call(dial -> output.next()))
        .hasMessageContaining("ended before the command did");
    assertThatThrownBy(() -> fleet.admin(stub -> stub.execute(run).next()))
        .hasMessageContaining("hq is not connected");
    assertThatThrownBy(
            () ->
                fleet.admin(
                    stub -> stub.execute(run.toBuilder().addOptions("@/etc/file").build()).next()))
        .hasMessageContaining("cannot run on an agent");
  }
}
