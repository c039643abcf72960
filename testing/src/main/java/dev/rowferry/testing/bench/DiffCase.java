package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;

/** A run after 1% of the rows have changed, with no timestamp to help. */
record DiffCase(Engine engine, Contender contender) implements Case {
  @Override
  public void run(Bench bench) throws Exception {
    Yardstick scan = bench.yardsticks().scan();
    TestDatabase source = bench.changeableOrders();
    TestDatabase target = bench.database(engine);
    Bench.Trial sync = contender.prepare(bench.shell(), source, target);
    if (contender.equals(Contender.ROWFERRY)) {
      sync.run();
    } else {
      // A tool that only mends differences could take hours over the first load.
      bench.yardsticks().fill(target).run();
    }
    Timing timing =
        bench.median(
            () -> {
              bench.orders().churn(source);
              Bench.checkpoint();
              return sync.run();
            });
    Orders.checkEqual(source, target);
    bench.report(timing, scan, 1.6);
  }
}
