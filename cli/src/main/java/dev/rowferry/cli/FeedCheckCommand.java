package dev.rowferry.cli;

import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.FeedCheck;
import dev.rowferry.store.log.RefusedLog;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "check", description = "Verify every log and part of a feed. Exits 1 on a fault.")
final class FeedCheckCommand extends FeedSubcommand {
  @Override
  ExitCode run(Drop drop, Feed feed) {
    FeedCheck check = feed.check();
    List<RefusedLog> faults = check.faults();
    faults.forEach(fault -> Logging.failure(fault, fault));
    if (json.wanted) {
      out()
          .println(
              Json.text(
                  Json.object(
                      "status", faults.isEmpty() ? "ok" : "failed",
                      "logs", check.logs(),
                      "for_others", check.forOthers(),
                      "rows", check.rows(),
                      "faults", faults.stream().map(RefusedLog::publicMessage).toList())));
    } else {
      out()
          .printf(
              "Logs: %s. Rows: %s. Faults: %d.%n",
              Table.count(check.logs()), Table.count(check.rows()), faults.size());
      if (check.forOthers() > 0) {
        out()
            .printf(
                "Encrypted for others, so only their manifests were checked: %d.%n",
                check.forOthers());
      }
    }
    return faults.isEmpty() ? ExitCode.DONE : ExitCode.FAILED;
  }
}
