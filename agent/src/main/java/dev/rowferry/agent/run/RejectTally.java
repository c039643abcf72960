package dev.rowferry.agent.run;

import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.Rejected;
import dev.rowferry.store.row.TableName;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Gathers what a run's targets reject, and passes all else on. */
final class RejectTally implements Progress {
  private final Progress next;
  private final Map<Path, Rejected> files = new LinkedHashMap<>();

  private RejectTally(Progress next) {
    this.next = next;
  }

  /** The user hears of committed rejects even if the run then fails. */
  static RunReport around(Progress progress, Function<Progress, RunReport> run) {
    RejectTally tally = new RejectTally(progress);
    try {
      RunReport report = run.apply(tally);
      return new RunReport(
          report.sequence(), report.changed(), report.tables(), report.bytes(), tally.all());
    } finally {
      for (Rejected rejected : tally.all()) {
        progress.notice(
            "`%s` rejected %d %s of %s; the reasons are in %s"
                .formatted(
                    rejected.target(),
                    rejected.rows(),
                    rejected.rows() == 1 ? "row" : "rows",
                    rejected.table(),
                    rejected.file()));
      }
    }
  }

  private synchronized List<Rejected> all() {
    return files.values().stream().filter(rejected -> rejected.rows() > 0).toList();
  }

  @Override
  public synchronized void rejected(Rejected rows) {
    files.put(rows.file(), rows);
  }

  @Override
  public void read(TableName table, long rows) {
    next.read(table, rows);
  }

  @Override
  public void written(String target, TableName table, long rows) {
    next.written(target, table, rows);
  }

  @Override
  public void notice(String text) {
    next.notice(text);
  }
}
