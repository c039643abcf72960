package dev.rowferry.cli;

import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.RefusedLog;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List a drop's feeds.")
final class FeedListCommand extends DropSubcommand {
  @Override
  ExitCode run(Drop drop) {
    List<Map<String, Object>> feeds =
        Feed.names(drop.folder()).stream().map(name -> describe(drop.feed(name))).toList();
    if (json.wanted) {
      out().println(Json.text(Json.object("feeds", feeds)));
      return ExitCode.DONE;
    }
    Table table = new Table("FEED", "LOGS", "HEAD", "LAST RUN", "ID");
    for (Map<String, Object> feed : feeds) {
      table.row(Stream.of("name", "logs", "head", "last_run", "id").map(feed::get).toArray());
    }
    table.print(out());
    for (Map<String, Object> feed : feeds) {
      if (feed.containsKey("problem")) {
        Logging.log(Logging.Severity.WARNING, "rowferry", "" + feed.get("problem"), null);
      }
    }
    return ExitCode.DONE;
  }

  // A shared drop holds other publishers' feeds too, which must not hide this home's.
  private static Map<String, Object> describe(Feed feed) {
    Map<String, Object> facts = Json.object("name", feed.name(), "logs", feed.sequences().length);
    try {
      feed.head()
          .ifPresent(
              head -> facts.putAll(Json.object("head", head.sequence(), "id", head.feedId())));
      feed.heartbeat().ifPresent(beat -> facts.put("last_run", shown(beat.time())));
    } catch (RefusedLog e) {
      facts.put("problem", e.publicMessage());
    }
    return facts;
  }
}
