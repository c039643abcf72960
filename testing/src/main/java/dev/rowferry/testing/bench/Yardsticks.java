package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** What the servers' own clients take over the same table. Each is timed once, when first used. */
final class Yardsticks {
  private final Bench bench;
  private final Map<String, Yardstick> timed = new HashMap<>();
  private long zstdBytes;

  Yardsticks(Bench bench) {
    this.bench = bench;
  }

  /** Reading the table with the mysql client. */
  Yardstick scan() throws Exception {
    Shell shell = bench.shell().export("SOURCE", bench.orders().kept());
    String command =
        "mysql %s --quick -Nse 'SELECT * FROM orders' \"$SOURCE_DATABASE\" >/dev/null"
            .formatted(Shell.mysqlOptions("SOURCE"));
    return once("scan", () -> bench.median(() -> shell.run(command)));
  }

  /** psql's copy of the ready text file into a table with its key. */
  Yardstick copy() throws Exception {
    return once("copy", () -> timeFill(Engine.POSTGRESQL));
  }

  /** One LOAD DATA of that file. */
  Yardstick load() throws Exception {
    return once("load", () -> timeFill(Engine.MYSQL));
  }

  /** The size of that file at zstd -1. */
  long zstdBytes() throws IOException {
    if (zstdBytes == 0) {
      Shell shell = bench.shell();
      shell.run("zstd -1 -c '" + bench.orders().textFile() + "' | wc -c");
      zstdBytes = Long.parseLong(shell.output().strip());
      Bench.print("yardstick zstd", "%8.1f MB", zstdBytes / 1e6);
    }
    return zstdBytes;
  }

  void all() throws Exception {
    scan();
    copy();
    load();
    zstdBytes();
  }

  /** Loads the text file into the target's existing table. */
  Bench.Trial fill(TestDatabase target) throws IOException {
    Shell shell = bench.shell().export("TARGET", target);
    String file = bench.orders().textFile().toString();
    String command =
        target.engine() == Engine.POSTGRESQL
            ? "psql -X \"$TARGET_URL\" -c \"\\copy orders FROM '%s' (ENCODING 'UTF8')\""
                .formatted(file)
            : "mysql %s --local-infile \"$TARGET_DATABASE\" -e \"%s\""
                .formatted(Shell.mysqlOptions("TARGET"), bench.orders().loadStatement());
    return () -> shell.run(command);
  }

  private Timing timeFill(Engine engine) throws Exception {
    return bench.median(
        () -> {
          try (TestDatabase target = TestDatabase.create(Bench.server(engine))) {
            Orders.createTable(target);
            Timing timing = fill(target).run();
            if (!target.lines("SELECT count(*) FROM orders").equals(List.of("" + bench.rows()))) {
              throw new IllegalStateException("The yardstick did not load every row");
            }
            return timing;
          }
        });
  }

  private Yardstick once(String name, Callable<Timing> work) throws Exception {
    Yardstick yardstick = timed.get(name);
    if (yardstick == null) {
      yardstick = new Yardstick(name, work.call().seconds());
      timed.put(name, yardstick);
      Bench.print("yardstick " + name, "%8.2f s", yardstick.seconds());
    }
    return yardstick;
  }
}
