package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;

/**
 * Verifying a PostgreSQL copy of the table, against what the servers' clients take to read both.
 */
final class VerifyCase implements Case {
  @Override
  public void run(Bench bench) throws Exception {
    TestDatabase target = bench.database(Engine.POSTGRESQL);
    Shell shell = bench.shell().export("TARGET", target);
    Contender.ROWFERRY.prepare(shell, bench.orders().kept(), target).run();
    // Or the first reader would pay for marking every row as committed.
    target.execute("VACUUM orders");
    Timing read =
        bench.median(
            () -> shell.run("psql -X \"$TARGET_URL\" -c 'COPY orders TO STDOUT' >/dev/null"));
    Yardstick both =
        new Yardstick("reading both", bench.yardsticks().scan().seconds() + read.seconds());

    Timing timing = bench.median(() -> shell.rowferry("verify", "orders.yaml", "--json"));

    if (!shell.output().contains("\"rows\":" + bench.rows() + ",")) {
      throw new IllegalStateException("Not every row was compared: " + shell.output());
    }
    bench.report(timing, both, 1.3);
  }
}
