package dev.rowferry.cli;

import dev.rowferry.agent.connect.Explorer;
import dev.rowferry.proto.connection.ConnectionSpec;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "connection",
    description = "List or try connections.",
    subcommands = {ConnectionCommand.ListAll.class, ConnectionCommand.Test.class})
final class ConnectionCommand {
  @Command(name = "list", description = "List connections, without their secrets.")
  static final class ListAll extends Subcommand {
    @Mixin ConnectionScope scope;
    @Mixin JsonOption json;

    @Override
    ExitCode run() {
      if (scope.agent != null) {
        throw new InvalidInput(
            "An agent's addresses stay on its machine",
            "See its connections' names with `rowferry agent list`");
      }
      Connections connections = scope.connections(invocation());
      Table table = new Table("NAME", "ACCESS", "ADDRESS");
      List<Map<String, Object>> listed = new ArrayList<>();
      for (String name : connections.names()) {
        try {
          ConnectionSpec spec = connections.get(name);
          table.row(name, spec.write() ? "write" : "read", spec.address());
          listed.add(Json.object("name", name, "write", spec.write(), "address", spec.address()));
        } catch (InvalidInput unusable) {
          // One whose variable is not set must not hide the others.
          table.row(name, "", unusable.problem());
          listed.add(Json.object("name", name, "problem", unusable.problem()));
        }
      }
      if (json.wanted) {
        out().println(Json.text(Json.object("connections", listed)));
      } else if (listed.isEmpty()) {
        err()
            .println(
                "There are no connections. Define them in connections.yaml in the home folder.");
      } else {
        table.print(out());
      }
      return ExitCode.DONE;
    }
  }

  @Command(name = "test", description = "Try connections, and change nothing.")
  static final class Test extends Subcommand {
    @Parameters(paramLabel = "CONNECTION", description = "A name or a URL. Default: every name.")
    List<String> chosen = new ArrayList<>();

    @Mixin ConnectionScope scope;
    @Mixin JsonOption json;

    @Override
    Optional<Remote> remote() {
      return scope.remote(invocation(), chosen);
    }

    @Override
    ExitCode run() {
      List<String> names = chosen.isEmpty() ? scope.connections(invocation()).names() : chosen;
      if (names.isEmpty()) {
        throw new InvalidInput(
            "There are no connections to try",
            "Give a URL, or define them in connections.yaml in the home folder");
      }
      Table table = new Table("NAME", "STATUS", "FOUND");
      List<Map<String, Object>> results = new ArrayList<>();
      ExitCode code = ExitCode.DONE;
      for (String typed : names) {
        String name = ConnectionScope.isUrl(typed) ? "url" + (results.size() + 1) : typed;
        Map<String, Object> result = Json.object("name", name);
        try {
          String found = Explorer.probe(scope.find(invocation(), typed, name));
          table.row(name, "ok", found);
          result.putAll(Json.object("status", "ok", "found", found));
        } catch (Failure failure) {
          Logging.failure(failure, failure);
          table.row(name, "failed", null);
          result.putAll(Failures.json(failure));
          code = code == ExitCode.INVALID ? code : Failures.exitCode(failure);
        }
        results.add(result);
      }
      if (json.wanted) {
        String status = code == ExitCode.DONE ? "ok" : "failed";
        out().println(Json.text(Json.object("status", status, "connections", results)));
      } else {
        table.print(out());
      }
      return code;
    }
  }
}
