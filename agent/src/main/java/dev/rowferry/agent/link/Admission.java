package dev.rowferry.agent.link;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.shape.Shapes;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.enrol.RemoteCommand;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.proto.wire.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The agent's own check of a job. It trusts nothing that the controller has checked. */
final class Admission {
  /** The job is sound, and waits for its owner. */
  static final class Held extends Failure {
    Held(String job, String connection) {
      super(
          "The job `"
              + job
              + "` waits for approval, since it uses the connection `"
              + connection
              + "`",
          "Run `rowferry job approve " + job + "` on the agent's machine");
    }
  }

  private Admission() {}

  static AssignedJob admit(Assignment assignment, Connections connections, Approvals approvals) {
    Job job = JobParser.parseRemote(assignment.getText(), assignment.getName() + ".yaml");
    if (!job.name().equals(assignment.getName())) {
      throw new InvalidInput(
          "The job `" + assignment.getName() + "` calls itself `" + job.name() + "`",
          "Apply it again");
    }
    job.writtenConnections().forEach(connections::writable);
    job.webhooks().forEach(connections::webhook);
    if (assignment.getPooled()) {
      requireSharedMaskSecret(job, connections);
    }
    for (String name : job.usedConnections()) {
      if (connections.get(name).approve() && !approvals.isApproved(assignment)) {
        throw new Held(job.name(), name);
      }
    }
    return new AssignedJob(
        withFleetKeys(job, assignment, connections),
        assignment.getVersion(),
        assignment.getEpoch());
  }

  /** Each member's default secret is its own, so a move would change every masked value. */
  private static void requireSharedMaskSecret(Job job, Connections connections) {
    String read = readConnection(job);
    if (connections.get(read).maskSecret() != null) {
      return;
    }
    // What is left are the masks that no target's own secret serves.
    List<TargetSpec> uncovered =
        job.targets().stream()
            .filter(target -> connections.get(target.connection()).maskSecret() == null)
            .toList();
    if (Shapes.mayMask(job.withTargets(uncovered))) {
      throw new InvalidInput(
          "A pool's job masks, and the connection `" + read + "` has no `mask_secret`",
          "Give it the same `mask_secret` on every member of the pool");
    }
  }

  private static String readConnection(Job job) {
    return job.source() != null
        ? job.source().connection()
        : requireNonNull(job.subscribe()).drop();
  }

  /** The job with its drop redefined, so that {@code fleet} is spelled out where it is listed. */
  private static Job withFleetKeys(Job job, Assignment assignment, Connections connections) {
    String drop =
        job.publish() != null
            ? job.publish().drop()
            : job.subscribe() != null ? job.subscribe().drop() : null;
    if (drop == null) {
      return job;
    }
    FolderSpec folder = connections.folder(drop);
    FolderSpec spelled =
        folder.withKeys(
            folder.recipients().withFleet(assignment.getRecipientsList()),
            folder.publishers().withFleet(assignment.getPublishersList()));
    return job.withConnections(Map.of(drop, environment -> spelled));
  }

  /** Rows may go to the controller only if every connection that they come from says so. */
  static void requirePreview(Job job, RemoteCommand command, Connections connections) {
    List<String> shown = new ArrayList<>(List.of(readConnection(job)));
    if (command == RemoteCommand.VERIFY) {
      job.targets().forEach(target -> shown.add(target.connection()));
    }
    for (String name : shown) {
      if (!connections.get(name).preview()) {
        throw new InvalidInput(
            "`"
                + command.verb()
                + "` shows values, and the connection `"
                + name
                + "` does not let the controller see any",
            "Its owner can add `preview: true` to it, or run the command on the agent's machine with a job file");
      }
    }
  }
}
