package dev.rowferry.agent.verify;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a comparison found in one table of one target, as it goes and when it has ended. */
public final class Verdict {
  private final String target;
  private final TableName table;
  private final int mostListed;
  private final Map<Finding.Kind, Long> counts = new EnumMap<>(Finding.Kind.class);
  private final List<Finding> findings = new ArrayList<>();
  private @Nullable Failure flaw;
  long expectedRows;
  long heldRows;

  Verdict(String target, TableName table, int mostListed) {
    this.target = target;
    this.table = table;
    this.mostListed = mostListed;
  }

  /** The name of its connection. */
  public String target() {
    return target;
  }

  /** As the job and its logs name it. */
  public TableName table() {
    return table;
  }

  public long expectedRows() {
    return expectedRows;
  }

  public long count(Finding.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  /** The first of each kind. */
  public List<Finding> findings() {
    return findings.stream().sorted(Comparator.comparing(Finding::kind)).toList();
  }

  /** Why the rows could not be compared, if they could not. */
  public Optional<Failure> flaw() {
    return Optional.ofNullable(flaw);
  }

  public boolean isEqual() {
    return flaw == null && counts.values().stream().allMatch(count -> count == 0);
  }

  int mostListed() {
    return mostListed;
  }

  void add(Finding.Kind kind, Supplier<Finding> finding) {
    if (counts.merge(kind, 1L, Long::sum) <= mostListed) {
      findings.add(finding.get());
    }
  }

  void add(Finding.Kind kind, long rows) {
    counts.merge(kind, rows, Long::sum);
  }

  void list(Finding finding) {
    findings.add(finding);
  }

  void setFlaw(Failure found) {
    flaw = found;
  }
}
