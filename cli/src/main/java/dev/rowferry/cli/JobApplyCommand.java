package dev.rowferry.cli;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.proto.wire.Applied;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.JobFile;
import dev.rowferry.proto.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = "Create or change jobs from their files, all or none, and show what changes.")
final class JobApplyCommand extends FleetCommand {
  @Parameters(paramLabel = "FILE", arity = "1..*")
  List<Path> files;

  @Option(names = "--dry-run", description = "Only show what would change.")
  boolean dryRun;

  @Override
  ExitCode run() {
    ApplyRequest.Builder request = ApplyRequest.newBuilder().setDryRun(dryRun);
    for (Path file : files) {
      String text = Yaml.read(invocation().resolve(file));
      // Checked here too, so that a file with passwords in it is never sent.
      JobParser.parseRemote(text, file.toString());
      request.addFiles(JobFile.newBuilder().setFileName(file.toString()).setText(text));
    }
    List<Applied> jobs = ask(admin -> admin.applyJobs(request.build())).getJobsList();
    if (json.wanted) {
      return report(
          "jobs",
          jobs.stream()
              .map(
                  job ->
                      Json.object(
                          "name",
                          job.getName(),
                          "version",
                          job.getVersion(),
                          "change",
                          job.getEffect(),
                          "diff",
                          job.getDiffList(),
                          "warnings",
                          job.getWarningsList()))
              .toList());
    }
    for (Applied job : jobs) {
      out()
          .println(
              job.getName()
                  + ": "
                  + (dryRun && job.getEffect() != Applied.Effect.UNCHANGED ? "would be " : "")
                  + Names.of(job.getEffect())
                  + ", version "
                  + job.getVersion());
      job.getDiffList().forEach(line -> out().println("  " + Table.printable(line)));
      job.getWarningsList()
          .forEach(
              warning ->
                  err()
                      .println(
                          "warning: " + Table.printable(job.getName() + ": " + warning) + "."));
    }
    return ExitCode.DONE;
  }
}
