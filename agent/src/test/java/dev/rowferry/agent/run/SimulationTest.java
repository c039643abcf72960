package dev.rowferry.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.apply.Apply;
import dev.rowferry.agent.apply.Target;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other seeds: {@code -Dsimulation.first=1000 -Dsimulation.seeds=5000}. */
class SimulationTest {
  @TempDir Path folder;

  @Test
  void targetIsAlwaysAStateOfTheSourceAndConverges() {
    long first = Long.getLong("simulation.first", 1);
    long seeds = Long.getLong("simulation.seeds", 20);
    int faults = 0;
    for (long seed = first; seed < first + seeds; seed++) {
      try {
        faults += new Simulation(seed, folder.resolve("s" + seed), UnaryOperator.identity()).play();
      } catch (Exception | AssertionError e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
    }
    System.out.println(seeds + " seeds, " + faults + " faults");
    assertThat(faults).isGreaterThan((int) seeds);
  }

  @Test
  void catchesAWriterThatSavesItsPositionBeforeItsRows() {
    assertThatThrownBy(
            () -> {
              for (long seed = 1; seed <= 40; seed++) {
                new Simulation(seed, folder.resolve("s" + seed), SimulationTest::positionFirst)
                    .play();
              }
            })
        .isInstanceOf(AssertionError.class);
  }

  private static Target positionFirst(Target real) {
    return (Target)
        java.lang.reflect.Proxy.newProxyInstance(
            Target.class.getClassLoader(),
            new Class<?>[] {Target.class},
            (proxy, method, args) -> {
              if (method.getName().equals("begin")) {
                List<TargetPlan> plans =
                    ((List<?>) args[1]).stream().map(TargetPlan.class::cast).toList();
                return new PositionFirst(real, (Position) args[0], plans);
              }
              try {
                return method.invoke(real, args);
              } catch (java.lang.reflect.InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  /** Right unless something goes wrong between its two transactions. */
  private static final class PositionFirst implements Apply {
    private final Target real;
    private final Position from;
    private final List<TargetPlan> plans;
    private final List<Consumer<Apply>> rows = new ArrayList<>();

    PositionFirst(Target real, Position from, List<TargetPlan> plans) {
      this.real = real;
      this.from = from;
      this.plans = plans;
    }

    @Override
    public BiConsumer<Change, RowBatch> stage(TargetPlan plan, TableHeader header) {
      List<Map.Entry<Change, RowBatch>> batches = new ArrayList<>();
      rows.add(
          apply -> {
            BiConsumer<Change, RowBatch> stage = apply.stage(plan, header);
            batches.forEach(batch -> stage.accept(batch.getKey(), batch.getValue()));
          });
      return (change, batch) -> batches.add(Map.entry(change, batch));
    }

    @Override
    public void keep(Map<String, String> notes) {
      rows.add(apply -> apply.keep(notes));
    }

    @Override
    public void commit(Position position) {
      try (Apply first = real.begin(from, plans)) {
        first.commit(position);
      }
      try (Apply second = real.begin(position, plans)) {
        rows.forEach(table -> table.accept(second));
        second.commit(position);
      }
    }

    @Override
    public void close() {}
  }
}
