package dev.rowferry.agent.link;

import com.google.protobuf.ByteString;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.enrol.Certificates;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.Assignments;
import dev.rowferry.proto.wire.StoredByAgent;
import java.nio.file.Path;
import java.util.List;

/** The text of each job that this machine's owner has approved. */
public final class Approvals {
  private final Home home;

  public Approvals(Home home) {
    this.home = home;
  }

  /** The version that the controller last sent. */
  public Assignment pending(String job) {
    List<Assignment> held = new AgentFiles(home).assignments().getJobsList();
    return held.stream()
        .filter(each -> each.getName().equals(job))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInput(
                    "No job named `" + job + "` is assigned to the agent of this home",
                    held.isEmpty()
                        ? "Run this on the agent's machine, with its ROWFERRY_HOME"
                        : Names.suggest(job, held.stream().map(Assignment::getName).toList())));
  }

  /** Approves this text alone. A running agent notices within a second. */
  public void approve(Assignment assignment) {
    AgentFiles.write(
        file(assignment),
        StoredByAgent.newBuilder()
            .setAssignments(
                Assignments.newBuilder()
                    .addJobs(
                        Assignment.newBuilder()
                            .setName(assignment.getName())
                            .setText(assignment.getText()))));
  }

  boolean isApproved(Assignment assignment) {
    return AgentFiles.read(file(assignment)).getAssignments().getJobsList().stream()
        .anyMatch(approved -> approved.getText().equals(assignment.getText()));
  }

  Path folder() {
    return home.folder("fleet/approved");
  }

  private Path file(Assignment assignment) {
    return folder().resolve(Certificates.sha256Hex(ByteString.copyFromUtf8(assignment.getName())));
  }
}
