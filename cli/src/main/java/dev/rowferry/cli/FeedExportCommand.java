package dev.rowferry.cli;

import dev.rowferry.agent.files.LogExport;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.store.log.ChangeLog;
import dev.rowferry.store.log.Feed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description = "Write a log's rows and deleted keys to files.",
    footer = {"", "Example:", "  rowferry feed export partner customers --log 42 --to out"})
final class FeedExportCommand extends FeedSubcommand {
  enum Format {
    CSV,
    JSONL,
    PARQUET
  }

  @Option(names = "--log", paramLabel = "N", description = "Default: the newest base.")
  @Nullable Long sequence;

  @Option(names = "--to", paramLabel = "FOLDER", required = true, description = "A local folder.")
  Path destination;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "csv (default), jsonl or parquet.")
  Format format = Format.CSV;

  @Override
  ExitCode run(Drop drop, Feed feed) throws IOException {
    ChangeLog log =
        sequence == null
            ? feed.newestBase()
                .orElseThrow(
                    () -> new Failure("There is no base in " + feed, "Name a log with --log"))
            : log(feed, sequence);
    List<LogExport.Exported> files =
        LogExport.write(log, new LocalFolder(invocation().resolve(destination)), Names.of(format));
    Table table = new Table("FILE", "TABLE", "ROWS");
    List<Map<String, Object>> listed = new ArrayList<>();
    for (LogExport.Exported file : files) {
      Path path = destination.resolve(file.path());
      table.row(path, file.table(), file.rows());
      listed.add(
          Json.object(
              "path", path, "table", file.table(), "change", file.change(), "rows", file.rows()));
    }
    if (json.wanted) {
      out()
          .println(
              Json.text(
                  Json.object("sequence", log.manifest().position().sequence(), "files", listed)));
    } else {
      table.print(out());
    }
    return ExitCode.DONE;
  }
}
