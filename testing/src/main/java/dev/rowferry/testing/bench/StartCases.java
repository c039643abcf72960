package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;

/** What a command costs when it has nothing to do. */
final class StartCases {
  private StartCases() {}

  static void help(Bench bench) throws Exception {
    Shell shell = bench.shell();
    bench.report(bench.median(() -> shell.rowferry("--help")), 0.3);
  }

  static void idle(Bench bench) throws Exception {
    Orders small = bench.withRows(1000).orders();
    TestDatabase target = bench.database(Engine.POSTGRESQL);
    Bench.Trial sync = Contender.ROWFERRY.prepare(bench.shell(), small.kept(), target);
    sync.run();
    Timing timing = bench.median(sync);
    small.checkEqualsKept(target);
    bench.report(timing, 1.0);
  }
}
