package dev.rowferry.agent.shape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.work.RunOptions.Flag;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a job of every table with one table's shaping in each place where it can be written. */
final class Sides {
  static final String READER = "name: reader\nsource: from\npublish: {drop: drop, feed: f}";

  private Sides() {}

  enum Side {
    SOURCE,
    TARGET,
    SUBSCRIBER
  }

  static void defineDrop(Ferry ferry) {
    try {
      Files.writeString(
          ferry.home.resolve("connections.yaml"),
          "connections: {drop: {url: 'file:drop', write: true}}");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static RunReport run(Ferry ferry, Side side, String table, String shaping, Flag... flags) {
    defineDrop(ferry);
    String entry = table + ": {" + shaping + "}";
    String targets = "\ntargets: [{connection: to, create: all, tables: {" + entry + "}}]";
    return switch (side) {
      case SOURCE ->
          ferry.run(
              "source: {connection: from, tables: {'*': {}, "
                  + entry
                  + "}}\ntargets: [{connection: to, create: all}]",
              flags);
      case TARGET -> ferry.run("source: from" + targets, flags);
      case SUBSCRIBER -> {
        ferry.run(READER);
        yield ferry.run("subscribe: {drop: drop, feed: f}" + targets, flags);
      }
    };
  }

  /** Deletes the files under a folder whose paths contain this, of which there must be some. */
  static void delete(Path folder, String part) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      List<Path> found =
          files
              .filter(
                  file ->
                      Files.isRegularFile(file)
                          && folder.relativize(file).toString().contains(part))
              .toList();
      assertThat(found).isNotEmpty();
      for (Path file : found) {
        Files.delete(file);
      }
    }
  }
}
