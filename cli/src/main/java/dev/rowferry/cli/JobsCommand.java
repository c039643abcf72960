package dev.rowferry.cli;

import dev.rowferry.agent.link.Approvals;
import dev.rowferry.proto.enrol.Certificates;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.wire.AdminGrpc;
import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.LogLine;
import dev.rowferry.proto.wire.LogsRequest;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Page;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.TableCount;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "job",
    description = "Manage the jobs that the controller holds.",
    subcommands = {
      JobApplyCommand.class,
      JobsCommand.ListAll.class,
      JobShowCommand.class,
      JobsCommand.Pause.class,
      JobsCommand.Resume.class,
      JobsCommand.Cancel.class,
      JobsCommand.Delete.class,
      JobsCommand.History.class,
      JobsCommand.Logs.class,
      JobsCommand.Approve.class
    })
final class JobsCommand {
  abstract static class OneJob extends FleetCommand {
    @Parameters(paramLabel = "NAME", description = "The job's name.")
    String name;
  }

  static Map<String, Object> summary(JobView job) {
    Definition definition = job.getDefinition();
    return Json.object(
        "name",
        definition.getName(),
        "version",
        definition.getVersion(),
        "state",
        job.getState(),
        "paused",
        job.getPaused(),
        "runs_on",
        definition.getRunsOn(),
        "agent",
        FleetCommand.orNull(job.getAgent()),
        "epoch",
        job.getEpoch(),
        "schedule",
        definition.getSchedule(),
        "last_success",
        FleetCommand.time(job.getLastSuccessAt()),
        "next_run",
        FleetCommand.time(job.getNextRunAt()),
        "problem",
        job.hasProblem() ? Problems.describe(job.getProblem()) : null);
  }

  @Command(name = "list", description = "List jobs with their agents and states.")
  static final class ListAll extends FleetCommand {
    @Override
    ExitCode run() {
      return report(
          "jobs",
          ask(admin -> admin.listJobs(Nothing.getDefaultInstance())).getJobsList().stream()
              .map(JobsCommand::summary)
              .toList(),
          "name",
          "version",
          "agent",
          "state",
          "schedule",
          "last_success",
          "next_run");
    }
  }

  @Command(name = "pause", description = "Stop a job's schedule. A run in progress finishes.")
  static final class Pause extends OneJob {
    @Override
    ExitCode run() {
      ask(admin -> admin.pauseJob(named(name)));
      return confirm(name, "paused");
    }
  }

  @Command(name = "resume", description = "Start a paused job's schedule again.")
  static final class Resume extends OneJob {
    @Override
    ExitCode run() {
      ask(admin -> admin.resumeJob(named(name)));
      return confirm(name, "resumed");
    }
  }

  @Command(name = "cancel", description = "Stop a job's current run. Nothing is lost.")
  static final class Cancel extends OneJob {
    @Override
    ExitCode run() {
      ask(admin -> admin.cancelJob(named(name)));
      return confirm(name, "is told to stop");
    }
  }

  @Command(
      name = "delete",
      description = "Forget a job and its history. Its targets and feed stay.")
  static final class Delete extends OneJob {
    @Override
    ExitCode run() {
      List<Definition> versions = ask(admin -> admin.listVersions(named(name))).getVersionsList();
      ask(admin -> admin.deleteJob(named(name)));
      if (versions.stream().anyMatch(Delete::madeASlot)) {
        err()
            .println(
                "The job used `capture: logical`. Its replication slot, whose name starts with rowferry_,"
                    + " keeps the source's log until it is dropped: docs/incremental.md says how.");
      }
      return confirm(name, "deleted");
    }

    private static boolean madeASlot(Definition version) {
      Source source = JobParser.parseRemote(version.getText(), "job.yaml").source();
      return source != null
          && source.tables().stream().anyMatch(table -> table.capture() == Capture.LOGICAL);
    }
  }

  @Command(name = "history", description = "List a job's runs, newest first.")
  static final class History extends OneJob {
    @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int limit = 20;

    @Override
    ExitCode run() {
      return report(
          "runs",
          ask(admin -> admin.listRuns(Page.newBuilder().setName(name).setLimit(limit).build()))
              .getRunsList()
              .stream()
              .map(History::summary)
              .toList(),
          "started",
          "millis",
          "status",
          "agent",
          "by",
          "version",
          "upserted",
          "deleted",
          "rejected",
          "problem");
    }

    private static Map<String, Object> summary(Run run) {
      List<TableCount> tables = run.getTablesList();
      return Json.object(
          "id",
          run.getId(),
          "started",
          time(run.getStartedAt()),
          "millis",
          run.getFinishedAt() - run.getStartedAt(),
          "status",
          run.getOutcome(),
          "agent",
          run.getAgent(),
          "by",
          run.getStartedBy(),
          "version",
          run.getVersion(),
          "sequence",
          run.getSequence(),
          "upserted",
          tables.stream().mapToLong(TableCount::getUpserted).sum(),
          "deleted",
          tables.stream().mapToLong(TableCount::getDeleted).sum(),
          "rejected",
          tables.stream().mapToLong(TableCount::getRejected).sum(),
          "tables",
          tables.stream()
              .map(
                  table ->
                      Json.object(
                          "name",
                          table.getName(),
                          "upserted",
                          table.getUpserted(),
                          "deleted",
                          table.getDeleted(),
                          "rejected",
                          table.getRejected()))
              .toList(),
          "problem",
          run.hasProblem() ? Problems.describe(run.getProblem()) : null);
    }
  }

  @Command(
      name = "logs",
      description = "Show what a job's runs said. Keys and values are only in the agent's own log.")
  static final class Logs extends OneJob {
    @Option(
        names = {"-f", "--follow"},
        description = "Keep showing new lines.")
    boolean follow;

    @Option(
        names = "--runs",
        paramLabel = "N",
        description = "How many finished runs, up to 20. Default: ${DEFAULT-VALUE}.")
    int runs = 5;

    @Override
    ExitCode run() {
      LogsRequest request =
          LogsRequest.newBuilder().setName(name).setRuns(runs).setFollow(follow).build();
      return ControllerCalls.call(
          invocation().home(),
          dial -> {
            Iterator<LogLine> lines =
                (follow ? AdminGrpc.newBlockingStub(dial.channel()) : dial.admin())
                    .readLogs(request);
            while (!out().checkError() && lines.hasNext()) {
              LogLine line = lines.next();
              out()
                  .println(
                      json.wanted
                          ? Json.text(
                              Json.object(
                                  "time",
                                  time(line.getAt()),
                                  "run",
                                  line.getRunId(),
                                  "text",
                                  line.getText()))
                          : time(line.getAt()) + " " + Table.printable(line.getText()));
            }
            return ExitCode.DONE;
          });
    }
  }

  @Command(
      name = "approve",
      description = "On an agent's machine: print a job that waits for approval, and approve it.")
  static final class Approve extends OneJob {
    @Option(names = "--dry-run", description = "Only print it, with its fingerprint.")
    boolean dryRun;

    @Option(
        names = "--fingerprint",
        paramLabel = "HEX",
        description = "Refuse unless the job is still the one that --dry-run showed.")
    @Nullable String expected;

    @Override
    ExitCode run() {
      Approvals approvals = new Approvals(invocation().home());
      Assignment job = approvals.pending(name);
      String fingerprint = Certificates.sha256Hex(job.getTextBytes()).substring(0, 32);
      if (expected != null && !expected.equals(fingerprint)) {
        throw new Failure(
            "The job `" + name + "` does not have that fingerprint",
            "Read it again with --dry-run");
      }
      JobShowCommand.printText(job.getText(), err());
      if (!dryRun) {
        approvals.approve(job);
      }
      return confirm(
          name,
          "version "
              + job.getVersion()
              + ", fingerprint "
              + fingerprint
              + (dryRun ? "" : ", approved"));
    }
  }
}
