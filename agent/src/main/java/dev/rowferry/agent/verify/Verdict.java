package dev.rowferry.agent.verify;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What a comparison found in one table of one target, as it goes and when it has ended. */
public final class Verdict {
  private final String target;
  private final TableName table;
  private final int mostListed;
  private final long[] counts = new long[Finding.Kind.values().length];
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
    return counts[kind.ordinal()];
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
    return flaw == null && LongStream.of(counts).allMatch(count -> count == 0);
  }

  int mostListed() {
    return mostListed;
  }

  void add(Finding.Kind kind, Supplier<Finding> finding) {
    if (counts[kind.ordinal()]++ < mostListed) {
      findings.add(finding.get());
    }
  }

  void add(Finding.Kind kind, long rows) {
    counts[kind.ordinal()] += rows;
  }

  void list(Finding finding) {
    findings.add(finding);
  }

  void setFlaw(Failure found) {
    flaw = found;
  }
}
