package dev.rowferry.agent.run;

import dev.rowferry.agent.verify.Finding;
import dev.rowferry.agent.verify.Verdict;
import java.util.List;

/**
 * What {@code verify} found, before any repair.
 *
 * @param right whether the targets are now as they should be, by having been so or by the repair
 */
public record VerifyReport(List<Verdict> tables, boolean right) {
  /** A repair, as a job's history has it. */
  public RunReport asRun() {
    return new RunReport(
        0,
        foundDifferences(),
        tables.stream()
            .map(
                t ->
                    new RunReport.TableCount(
                        t.table(),
                        t.count(Finding.Kind.MISSING) + t.count(Finding.Kind.DIFFERENT),
                        t.count(Finding.Kind.EXTRA)))
            .toList());
  }

  public boolean foundDifferences() {
    return !tables.stream().allMatch(Verdict::isEqual);
  }
}
