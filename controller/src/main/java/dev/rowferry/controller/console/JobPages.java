package dev.rowferry.controller.console;

import dev.rowferry.controller.Services;
import dev.rowferry.controller.console.Visit.Confirmation;
import dev.rowferry.controller.console.Visit.Field;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.LogLine;
import dev.rowferry.proto.wire.LogsRequest;
import dev.rowferry.proto.wire.Role;
import dev.rowferry.proto.wire.Run;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A job's page, and its buttons. */
public final class JobPages {
  private static final int RUNS_SHOWN = 40;
  private static final int RUNS_IN_LOG = 5;

  /** Runs and versions come newest first, and lines oldest first. */
  public record Page(JobView job, List<Run> runs, List<LogLine> lines, List<Definition> versions) {
    /** The last line that the current run has printed. */
    public String progress() {
      return lines.stream()
          .filter(line -> line.getRunId().equals(job.getCurrentRun().getId()))
          .reduce((earlier, later) -> later)
          .map(LogLine::getText)
          .orElse("Starting");
    }

    public Optional<Run> lastFailure() {
      return runs.stream().filter(run -> run.getOutcome() == Run.Outcome.FAILED).findFirst();
    }
  }

  private final Services services;

  JobPages(Services services) {
    this.services = services;
  }

  void show(Visit visit) {
    String name = visit.pathPart("name");
    JobView job = services.jobs().get(visit.user(), name);
    Gathered<LogLine> lines = new Gathered<>();
    services
        .runs()
        .logs(
            visit.user(),
            LogsRequest.newBuilder().setName(name).setRuns(RUNS_IN_LOG).build(),
            lines);
    visit.show(
        "job",
        new Page(
            job,
            services.runs().history(visit.user(), name, RUNS_SHOWN),
            lines.await(),
            services.jobs().versions(visit.user(), name)));
  }

  void act(Visit visit) {
    String name = visit.pathPart("name");
    String action = visit.pathPart("action");
    services.access().require(visit.user(), Role.OPERATOR);
    Optional<Confirmation> question = question(action, name);
    if (question.isPresent() && !visit.confirmed(question.get())) {
      return;
    }
    Command.Builder command = Command.newBuilder().setVerb("run").setSubject(name);
    if (question.isPresent() && !visit.field("allow-deletes").isEmpty()) {
      command.addOptions("--allow-deletes");
    }
    switch (action) {
      case "pause" -> services.jobs().pause(visit.user(), name);
      case "resume" -> services.jobs().resume(visit.user(), name);
      case "cancel" -> services.commands().cancel(visit.user(), name);
      case "run" -> start(visit, command);
      case "force" -> start(visit, command.addOptions("--allow-deletes"));
      case "resync" -> start(visit, command.addOptions("--resync"));
      case "replay" -> start(visit, command.setVerb("replay").addAllOptions(logRange(visit)));
      default ->
          throw new InvalidInput("A job has no such action", "Use a button on the job's page");
    }
    visit.goTo(Words.jobPath(name));
  }

  private static Optional<Confirmation> question(String action, String name) {
    String back = Words.jobPath(name);
    return switch (action) {
      case "force" ->
          Optional.of(
              new Confirmation(
                  "Run " + name + " past the guard?",
                  "Every row that has gone from the source is deleted from the targets, however many there are.",
                  "Run and delete",
                  back,
                  Set.of()));
      case "resync" ->
          Optional.of(
              new Confirmation(
                  "Resync " + name + "?",
                  "Every row is sent again and the targets are made equal to the source. Rows that only a target has may be deleted.",
                  "Resync",
                  back,
                  Set.of(Field.ALLOW_DELETES)));
      case "replay" ->
          Optional.of(
              new Confirmation(
                  "Replay " + name + "?",
                  "Past logs of the feed are applied again. Rows in the targets may be deleted, or set back to older values.",
                  "Replay",
                  back,
                  Set.of(Field.LOG_RANGE, Field.ALLOW_DELETES)));
      default -> Optional.empty();
    };
  }

  private static List<String> logRange(Visit visit) {
    int from = visit.number("from", -1);
    int to = visit.number("to", -1);
    if (from < 0) {
      throw new InvalidInput(
          "The replay has no first log", "Give its number, which the job's history shows");
    }
    return to < 0 ? List.of("--from=" + from) : List.of("--from=" + from, "--to=" + to);
  }

  /** Nobody waits for the output, which reaches the page through the job's log. */
  private void start(Visit visit, Command.Builder command) {
    services.commands().execute(visit.user(), command.build(), new Gathered<>());
  }
}
