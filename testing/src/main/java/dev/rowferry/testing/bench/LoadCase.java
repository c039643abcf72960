package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;

/** The first load of the table into an empty database. */
record LoadCase(Engine engine, Contender contender) implements Case {
  @Override
  public void run(Bench bench) throws Exception {
    boolean intoPostgres = engine == Engine.POSTGRESQL;
    Yardstick yardstick = intoPostgres ? bench.yardsticks().copy() : bench.yardsticks().load();
    bench.report(time(bench), yardstick, intoPostgres ? 0.87 : 1.0);
  }

  static void growth(Bench bench) throws Exception {
    LoadCase load = new LoadCase(Engine.POSTGRESQL, Contender.ROWFERRY);
    Timing small = load.time(bench);
    bench.report(
        load.time(bench.withRows(bench.rows() * 10)),
        new Yardstick("a tenth of the rows", small.seconds()),
        11);
  }

  Timing time(Bench bench) throws Exception {
    TestDatabase source = bench.orders().kept();
    return bench.median(
        () -> {
          try (TestDatabase target = TestDatabase.create(Bench.server(engine))) {
            Timing timing = contender.prepare(bench.shell(), source, target).run();
            bench.orders().checkEqualsKept(target);
            return timing;
          }
        });
  }
}
