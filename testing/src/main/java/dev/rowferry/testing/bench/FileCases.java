package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;

/** The table into a CSV file, and that file into PostgreSQL. */
final class FileCases {
  private FileCases() {}

  static void toCsv(Bench bench) throws Exception {
    Yardstick scan = bench.yardsticks().scan();
    Timing timing =
        bench.median(
            () -> {
              Shell shell = bench.shell();
              try (TestDatabase check = TestDatabase.create(Bench.server(Engine.POSTGRESQL))) {
                Timing export = export(bench, shell);
                // PostgreSQL's own reader of CSV says what the file holds.
                Orders.createTable(check);
                shell
                    .export("CHECK", check)
                    .run(
                        "psql -X \"$CHECK_URL\" -c \"\\copy orders FROM 'out/orders.csv' (FORMAT csv, HEADER, ENCODING 'UTF8')\"");
                bench.orders().checkEqualsKept(check);
                return export;
              }
            });
    bench.report(timing, scan, 1.5);
  }

  static void fromCsv(Bench bench) throws Exception {
    Yardstick copy = bench.yardsticks().copy();
    Shell exported = bench.shell();
    export(bench, exported);
    Timing timing =
        bench.median(
            () -> {
              try (TestDatabase target = TestDatabase.create(Bench.server(Engine.POSTGRESQL))) {
                // As for the yardstick, the table and its key are there before.
                Orders.createTable(target);
                Timing load = load(bench.shell(), exported.folder().resolve("out"), target);
                bench.orders().checkEqualsKept(target);
                return load;
              }
            });
    bench.report(timing, copy, 1.2);
  }

  private static Timing export(Bench bench, Shell shell) throws Exception {
    shell.write(
        "export.yaml",
        """
        connections: {source: {url: "%s"}, out: {url: "file:out"}}
        source: {connection: source, tables: [orders]}
        targets: out
        """
            .formatted(bench.orders().kept().url()));
    return shell.rowferry("run", "export.yaml");
  }

  private static Timing load(Shell shell, Path folder, TestDatabase target) throws IOException {
    shell.write(
        "load.yaml",
        """
        connections: {in: {url: "file:%s"}, target: {url: "%s"}}
        source: {connection: in, tables: {orders: {file: orders.csv, key: id}}}
        targets: target
        """
            .formatted(folder, target.url()));
    return shell.rowferry("run", "load.yaml");
  }
}
