package dev.rowferry.cli;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.Server;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two fresh databases, and a shell from which to replicate one into the other. */
final class DirectJob implements AutoCloseable {
  final TestDatabase source;
  final TestDatabase target;
  final Cli cli;

  DirectJob(Path folder, Engine engine) {
    this(folder, engine, engine);
  }

  DirectJob(Path folder, Engine from, Engine to) {
    // Skip before anything is made that would not be dropped.
    if (!TestDatabase.available(to)) {
      Server.of(to);
    }
    source = TestDatabase.create(from);
    target = TestDatabase.create(to);
    cli = new Cli(folder);
  }

  Cli.Result sync(String... options) {
    return cli.run(
        Stream.concat(
                Stream.of("sync", "--from", source.url(), "--to", target.url(), "--json"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  /** Writes job.yaml, in which the source's tables are as given. */
  DirectJob define(String tables) {
    return define(source.url(), tables);
  }

  DirectJob define(String sourceUrl, String tables) {
    cli.write(
        "job.yaml",
        """
        connections: {from: "%s", to: "%s"}
        retries: 0
        source: {connection: from, tables: %s}
        targets: to
        """
            .formatted(sourceUrl, target.url(), tables));
    return this;
  }

  Cli.Result run(String... options) {
    return cli.run(
        Stream.concat(Stream.of("run", "job.yaml", "--json"), Stream.of(options))
            .toArray(String[]::new));
  }

  /** Each table that a good run changed, as {@code name +upserted -deleted}. */
  static List<String> changes(Cli.Result result) {
    List<String> changes = new ArrayList<>();
    for (var table : result.succeeds().json().required("tables")) {
      long upserted = table.required("upserted").asLong();
      long deleted = table.required("deleted").asLong();
      if (upserted + deleted > 0) {
        changes.add(table.required("name").asText() + " +" + upserted + " -" + deleted);
      }
    }
    return changes;
  }

  /** Inserts rows 1 to count into the source, each given as the SQL between its parentheses. */
  void fill(String table, int count, IntFunction<String> row) {
    for (int first = 1; first <= count; first += 1000) {
      source.execute(
          IntStream.rangeClosed(first, Math.min(count, first + 999))
              .mapToObj(row)
              .collect(Collectors.joining("), (", "INSERT INTO " + table + " VALUES (", ")")));
    }
  }

  @Override
  public void close() {
    try (source) {
      target.close();
    }
  }
}
