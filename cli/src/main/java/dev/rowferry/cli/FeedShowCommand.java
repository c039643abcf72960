package dev.rowferry.cli;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.RefusedLog;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "show",
    description = "Show a feed's latest logs, or the tables and rows of one.",
    footer = {"", "Example:", "  rowferry feed show partner customers --log 42"})
final class FeedShowCommand extends FeedSubcommand {
  @Option(names = "--log", paramLabel = "N", description = "Show what this log holds.")
  @Nullable Long sequence;

  @Option(names = "--last", paramLabel = "N", description = "How many logs to list; default 20.")
  int last = 20;

  @Option(names = "--rows", paramLabel = "N", description = "Rows shown of each table; default 10.")
  int rows = 10;

  @Override
  ExitCode run(Drop drop, Feed feed) {
    if (last < 0 || rows < 0 || rows > LogView.MAX_ROWS) {
      throw new InvalidInput(
          "--last or --rows is out of range",
          "Ask for 0 to " + LogView.MAX_ROWS + " rows; `rowferry feed export` writes them all");
    }
    if (sequence == null) {
      listLogs(feed);
    } else if (json.wanted) {
      out().println(Json.text(new LogView(log(feed, sequence), rows).json()));
    } else {
      new LogView(log(feed, sequence), rows).print(out());
    }
    return ExitCode.DONE;
  }

  private void listLogs(Feed feed) {
    Position head = feed.head().orElseThrow();
    long[] all = feed.sequences();
    List<Map<String, Object>> logs =
        Arrays.stream(all)
            .skip(Math.max(0, all.length - last))
            .mapToObj(n -> describe(feed, n))
            .toList();
    if (json.wanted) {
      out()
          .println(
              Json.text(
                  Json.object(
                      "name",
                      feed.name(),
                      "id",
                      head.feedId(),
                      "head",
                      head.sequence(),
                      "logs",
                      logs)));
      return;
    }
    out().println("Feed " + feed.name() + ", id " + head.feedId());
    Table table = new Table("LOG", "KIND", "CREATED", "UPSERTED", "DELETED", "BYTES");
    for (Map<String, Object> log : logs) {
      table.row(
          Stream.of("sequence", "kind", "created", "upserted", "deleted", "bytes")
              .map(log::get)
              .toArray());
    }
    table.print(out());
  }

  private static Map<String, Object> describe(Feed feed, long sequence) {
    try {
      return LogView.summary(log(feed, sequence).manifest());
    } catch (RefusedLog e) {
      String kind = Names.of(e.reason()).replace('_', ' ');
      return Json.object("sequence", sequence, "kind", kind, "problem", e.publicMessage());
    }
  }
}
