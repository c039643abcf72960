package dev.rowferry.agent.verify;

import dev.rowferry.agent.apply.Respelling;
import dev.rowferry.agent.capture.RowBalance;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Compares a table that has no key. A changed row is then one that is missing and one extra. */
final class KeylessComparison {
  private static final int COLUMNS_SHOWN = 4;

  private final Sides sides;
  private final Verdict verdict;
  private final Repair repair;
  private final Set<Long> missing = new HashSet<>();
  private final Set<Long> extra = new HashSet<>();
  private long missingRows;
  private long extraRows;

  KeylessComparison(Sides sides, Verdict verdict, Repair repair) {
    this.sides = sides;
    this.verdict = verdict;
    this.repair = repair;
  }

  void run() {
    UnaryOperator<RowBatch> asStored = UnaryOperator.identity();
    weigh(
        asStored,
        failure -> {
          verdict.add(Finding.Kind.UNFIT, () -> Sides.unfit(failure));
          repair.cannotMendAll();
        });
    Respelling respelling = sides.held().respelling();
    if (missingRows > 0 && respelling.mayChangeValues()) {
      asStored = rows -> Sides.unpadded(respelling.apply(rows));
      weigh(asStored, failure -> {});
    }
    verdict.expectedRows += verdict.count(Finding.Kind.UNFIT);
    verdict.add(Finding.Kind.MISSING, missingRows);
    verdict.add(Finding.Kind.EXTRA, extraRows);
    if (missingRows + extraRows > 0) {
      repair.needsEveryRow();
      list(asStored);
    }
  }

  private void weigh(UnaryOperator<RowBatch> asStored, Consumer<Failure> unfit) {
    missing.clear();
    extra.clear();
    missingRows = 0;
    extraRows = 0;
    verdict.heldRows = 0;
    verdict.expectedRows = 0;
    try (RowBalance balance = new RowBalance(sides.scratch())) {
      sides.readHeld(
          rows -> {
            verdict.heldRows += rows.size();
            balance.add(rows, -1);
          });
      sides.readExpected(
          (change, shaped, converted) -> {
            verdict.expectedRows += shaped.size();
            balance.add(asStored.apply(converted), 1);
          },
          (failure, key) -> unfit.accept(failure));
      balance.finish(
          (hash, sum) -> {
            if (sum > 0) {
              missingRows += sum;
              note(missing, hash);
            } else if (sides.isWhole()) {
              extraRows -= sum;
              note(extra, hash);
            }
          });
    }
  }

  private void note(Set<Long> hashes, long hash) {
    if (hashes.size() < verdict.mostListed()) {
      hashes.add(hash);
    }
  }

  /** Only hashes were kept, so the rows to show are found by reading again. */
  private void list(UnaryOperator<RowBatch> asStored) {
    if (!missing.isEmpty()) {
      sides.readExpected(
          (change, shaped, converted) ->
              list(Finding.Kind.MISSING, missing, asStored.apply(converted)),
          (failure, key) -> {});
    }
    if (!extra.isEmpty()) {
      sides.readHeld(rows -> list(Finding.Kind.EXTRA, extra, rows));
    }
  }

  private void list(Finding.Kind kind, Set<Long> wanted, RowBatch rows) {
    List<String> names = sides.held().columns().stream().map(Column::name).toList();
    int[] shown = IntStream.range(0, Math.min(COLUMNS_SHOWN, names.size())).toArray();
    long[] hashes = RowBalance.hashes(rows);
    for (int row = 0; row < hashes.length; row++) {
      if (wanted.remove(hashes[row])) {
        verdict.list(new Finding(kind, Keys.describe(rows, shown, names, row), List.of(), null));
      }
    }
  }
}
