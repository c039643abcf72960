package dev.rowferry.cli;

import dev.rowferry.proto.connection.ConnectionSpec;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.job.JobParser;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of commands that take a connection by its name or its URL. */
final class ConnectionScope {
  @Option(
      names = "--job",
      paramLabel = "FILE",
      description = "Also look among this job file's own connections.")
  @Nullable Path job;

  Connections connections(Invocation invocation) {
    return job == null
        ? invocation.home().connections()
        : invocation.home().connections(JobParser.parse(invocation.resolve(job)));
  }

  /** A URL gets the given name, so that no message shows its password. */
  ConnectionSpec find(Invocation invocation, String nameOrUrl, String nameForUrl) {
    return isUrl(nameOrUrl)
        ? ConnectionSpec.ofUrl(nameForUrl, nameOrUrl, invocation.workingFolder())
        : connections(invocation).get(nameOrUrl);
  }

  static boolean isUrl(String nameOrUrl) {
    return nameOrUrl.contains(":");
  }
}
