package dev.rowferry.cli;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.log.Feed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command about a drop, which the user names by connection, by URL, or by a job that uses it. */
abstract class DropSubcommand extends Subcommand {
  @Mixin JsonOption json;

  @Parameters(
      index = "0",
      paramLabel = "DROP",
      description = "A folder connection, a folder's URL, or the file of a reader or writer.")
  private String drop;

  /** An open drop, with the job that named it, if one did. */
  record Drop(FolderSpec spec, Folder folder, Keyring keyring, @Nullable Job job) {
    Feed feed(String name) {
      return Feed.of(folder, spec, name, keyring, Clock.systemUTC());
    }
  }

  abstract ExitCode run(Drop opened) throws IOException;

  @Override
  final ExitCode run() throws IOException {
    Home home = invocation().home();
    Job job =
        drop.matches("(?i).*\\.ya?ml")
            ? JobParser.parse(invocation().resolve(Path.of(drop)))
            : null;
    FolderSpec spec;
    if (job != null) {
      spec = home.connections(job).folder(dropOf(job));
    } else if (drop.matches("(?i)(file:|s3://|azure://).*")) {
      spec = FolderSpec.ofUrl("the drop", drop, invocation().workingFolder());
    } else {
      spec = home.connections().folder(drop);
    }
    try (Folder folder = Folders.open(spec)) {
      return run(new Drop(spec, folder, new Keyring(home.path()), job));
    }
  }

  private static String dropOf(Job job) {
    if (job.publish() != null) {
      return job.publish().drop();
    }
    if (job.subscribe() != null) {
      return job.subscribe().drop();
    }
    throw new InvalidInput(
        "The job " + job.name() + " is direct, so it has no feed to look into",
        "Name a job with `publish` or `subscribe`, or a drop");
  }

  static Instant shown(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
