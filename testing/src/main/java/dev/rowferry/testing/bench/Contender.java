package dev.rowferry.testing.bench;

import dev.rowferry.testing.TestDatabase;
import java.io.IOException;

/** A tool that makes the target's orders equal to the source's. */
interface Contender {
  Contender ROWFERRY =
      (shell, source, target) -> {
        shell.write(
            "orders.yaml",
            """
            connections: {source: {url: "%s"}, target: {url: "%s"}}
            source: {connection: source, tables: [orders]}
            targets: [{connection: target, create: key}]
            """
                .formatted(source.url(), target.url()));
        return () -> shell.rowferry("run", "orders.yaml");
      };

  Contender MYSQLDUMP =
      peer(
          "mysqldump %s --single-transaction --no-create-info \"$SOURCE_DATABASE\" orders | mysql %s \"$TARGET_DATABASE\""
              .formatted(Shell.mysqlOptions("SOURCE"), Shell.mysqlOptions("TARGET")));

  Contender PT_TABLE_SYNC =
      // It exits with 2 when it has changed rows.
      peer(
          """
          pt-table-sync --execute --no-version-check --no-check-slave --charset=utf8mb4 \\
            "h=$SOURCE_HOST,P=$SOURCE_PORT,u=$SOURCE_USER,p=$SOURCE_PASSWORD,D=$SOURCE_DATABASE,t=orders" \\
            "D=$TARGET_DATABASE,t=orders" || [ $? = 2 ]
          """);

  /** Sets up, untimed, and returns the run, which can be repeated. */
  Bench.Trial prepare(Shell shell, TestDatabase source, TestDatabase target) throws IOException;

  static Contender peer(String command) {
    return (shell, source, target) -> {
      Orders.createTable(target);
      shell.export("SOURCE", source).export("TARGET", target);
      return () -> shell.run(command);
    };
  }
}
