package dev.rowferry.agent.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.enrol.RemoteCommand;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.wire.Assignment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an agent refuses even when its controller has let it pass. */
class AdmissionTest {
  @TempDir Path folder;
  private Home home;

  @BeforeEach
  void defineConnections() throws IOException {
    home = Home.at(folder);
    Files.writeString(
        folder.resolve("connections.yaml"),
        """
        connections:
          shop: sqlite:shop.db
          open: {url: "sqlite:open.db", preview: true}
          out: {url: "file:out", write: true, recipients: [fleet, PINNED], publishers: {f: fleet}}
          salted: {url: "sqlite:salted.db", write: true, mask_secret: shared}
          guarded: {url: "sqlite:guarded.db", approve: true}
        """);
  }

  private static Assignment.Builder job(String keys) {
    return Assignment.newBuilder().setName("j").setText("{agent: a, " + keys + "}");
  }

  private Job admit(Assignment.Builder assignment) {
    return Admission.admit(assignment.build(), home.connections(), new Approvals(home)).job();
  }

  @Test
  void refusesJobsThatReachPastTheirConnections() {
    Map.of(
            "source: x, targets: out, connections: {x: 'sqlite:x'}", "`connections` is not allowed",
            "source: 'sqlite:x', targets: out", "no connection named",
            "source: open, targets: shop", "`shop` is read-only",
            "source: shop, targets: {connection: out, into: ../x.csv}",
                "leaves its connection's folder",
            "source: {connection: out, tables: {t: {file: /x.csv}}}, targets: salted",
                "leaves its connection's folder",
            "source: shop, targets: {connection: out, into: '${HOME}.csv'}",
                "no environment variable",
            "source: shop, targets: out, notify: shop", "is not a webhook",
            "name: other, source: shop, targets: out", "calls itself `other`")
        .forEach(
            (keys, message) ->
                assertThatThrownBy(() -> admit(job(keys)))
                    .isInstanceOf(InvalidInput.class)
                    .hasMessageContaining(message));
  }

  @Test
  void aPoolMasksOnlyWithASecretThatItsMembersShare() {
    String masks = "source: shop, targets: {connection: TARGET, set: {e: mask_email(e)}}";
    assertThat(admit(job(masks.replace("TARGET", "out"))).name()).isEqualTo("j");
    assertThat(admit(job(masks.replace("TARGET", "salted")).setPooled(true)).name()).isEqualTo("j");
    assertThatThrownBy(() -> admit(job(masks.replace("TARGET", "out")).setPooled(true)))
        .hasMessageContaining("no `mask_secret`");
  }

  @Test
  void fleetStandsForKeysOnlyWhereItIsListed() {
    Job job =
        admit(
            job("source: shop, publish: {drop: out, feed: f}")
                .addRecipients("R")
                .addPublishers("P"));
    FolderSpec drop = home.connections(job).folder("out");
    assertThat(drop.recipients().forFeed("f")).containsExactly("R", "PINNED");
    assertThat(drop.publishers().forFeed("f")).containsExactly("P");
    assertThat(drop.publishers().forFeed("other")).isEmpty();
  }

  @Test
  void verifyNeedsTheTargetsConsentToo() {
    Job job = admit(job("source: open, targets: salted"));
    Admission.requirePreview(job, RemoteCommand.PREVIEW, home.connections());
    assertThatThrownBy(
            () -> Admission.requirePreview(job, RemoteCommand.VERIFY, home.connections()))
        .hasMessageContaining("`salted` does not let");
  }

  @Test
  void anApprovalCoversOneText() {
    Assignment.Builder first = job("source: guarded, targets: out");
    assertThatThrownBy(() -> admit(first)).isInstanceOf(Admission.Held.class);
    new Approvals(home).approve(first.build());
    assertThat(admit(first).name()).isEqualTo("j");
    assertThatThrownBy(() -> admit(job("source: guarded, targets: salted")))
        .isInstanceOf(Admission.Held.class);
  }

  @Test
  void readsStoredAssignmentsOfTheFirstFormatAndNamesALaterOne() throws IOException {
    Path file = home.folder("fleet").resolve("assignments");
    Files.write(file, HexFormat.of().parseHex("0801120c0a0a0a016a10021a01782007"));
    assertThat(new AgentFiles(home).assignments().getJobsList())
        .containsExactly(
            Assignment.newBuilder().setName("j").setVersion(2).setText("x").setEpoch(7).build());
    Files.write(file, HexFormat.of().parseHex("0802"));
    assertThatThrownBy(() -> new AgentFiles(home).assignments())
        .hasMessageContaining("is in format 2");
  }
}
