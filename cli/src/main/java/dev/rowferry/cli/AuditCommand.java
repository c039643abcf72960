package dev.rowferry.cli;

import dev.rowferry.proto.wire.Page;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "Show who changed or ran what on the controller, newest first.")
final class AuditCommand extends FleetCommand {
  @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int limit = 100;

  @Override
  ExitCode run() {
    return report(
        "audit",
        ask(admin -> admin.listAudit(Page.newBuilder().setLimit(limit).build()))
            .getEntriesList()
            .stream()
            .map(
                entry ->
                    Json.object(
                        "time",
                        time(entry.getAt()),
                        "actor",
                        entry.getActor(),
                        "action",
                        entry.getAction(),
                        "subject",
                        entry.getSubject(),
                        "detail",
                        orNull(entry.getDetail())))
            .toList(),
        "time",
        "actor",
        "action",
        "subject",
        "detail");
  }
}
