package dev.rowferry.cli;

import dev.rowferry.proto.connection.ConnectionSpec;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.JobParser;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of commands that take a connection by its name or its URL. */
final class ConnectionScope {
  @Option(
      names = "--job",
      paramLabel = "FILE",
      description = "Also look among this job file's own connections.")
  @Nullable Path job;

  @Option(
      names = "--agent",
      paramLabel = "NAME",
      description = "Use this agent's connections, through the controller.")
  @Nullable String agent;

  /** Without {@code --agent}, a name that this machine lacks is left to the controller to find. */
  Optional<Remote> remote(Invocation invocation, List<String> names) {
    if (agent != null && (names.size() > 1 || names.stream().anyMatch(ConnectionScope::isUrl))) {
      throw new InvalidInput(
          "An agent takes the name of one of its connections, and no URL",
          "See the names with `rowferry agent list`");
    }
    if (agent != null) {
      return Optional.of(new Remote(String.join("", names), agent));
    }
    boolean elsewhere =
        names.size() == 1
            && job == null
            && !isUrl(names.get(0))
            && !connections(invocation).names().contains(names.get(0))
            && Remote.isLoggedIn(invocation);
    return elsewhere ? Optional.of(new Remote(names.get(0), "")) : Optional.empty();
  }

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
