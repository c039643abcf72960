package dev.rowferry.cli;

import dev.rowferry.agent.connect.Explorer;
import dev.rowferry.agent.connect.Explorer.Found;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.proto.connection.ConnectionSpec;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "schema", description = "List a database's tables, keys and references.")
final class SchemaCommand extends Subcommand {
  @Parameters(paramLabel = "CONNECTION", description = "A name or a URL.")
  String connection;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Only this table or pattern, with its columns. May be repeated.")
  List<String> chosen = new ArrayList<>();

  @Option(names = "--mermaid", description = "Print the references as a Mermaid diagram.")
  boolean mermaid;

  @Mixin ConnectionScope scope;
  @Mixin JsonOption json;

  @Override
  Optional<Remote> remote() {
    return scope.remote(invocation(), List.of(connection));
  }

  @Override
  ExitCode run() {
    if (mermaid && json.wanted) {
      throw new InvalidInput("--mermaid cannot be used with --json", "Choose one of them");
    }
    ConnectionSpec spec = scope.find(invocation(), connection, "database");
    List<Found> tables = narrow(Explorer.tables(Connections.of(spec).database(spec.name())));
    if (mermaid) {
      Mermaid.print(tables, out());
      return ExitCode.DONE;
    }
    if (json.wanted) {
      out().println(Json.text(Json.object("tables", tables.stream().map(this::json).toList())));
      return ExitCode.DONE;
    }
    Table overview = new Table("TABLE", "COLUMNS", "KEY", "REFERENCES");
    for (Found found : tables) {
      overview.row(
          found.table().name() + (found.view() ? " (view)" : ""),
          found.table().columns().size(),
          String.join(", ", found.table().primaryKey()),
          found.references().stream().map(SchemaCommand::text).collect(Collectors.joining("; ")));
    }
    overview.print(out());
    if (!chosen.isEmpty()) {
      tables.forEach(this::printColumns);
    }
    return ExitCode.DONE;
  }

  private List<Found> narrow(List<Found> all) {
    TableChoice.check(chosen, all.stream().map(found -> found.table().name()).toList());
    return all.stream()
        .filter(
            found ->
                chosen.isEmpty()
                    || chosen.stream()
                        .anyMatch(typed -> NameMatch.matches(typed, found.table().name())))
        .toList();
  }

  private void printColumns(Found found) {
    Table columns = new Table(found.table().name().toString(), "TYPE", "NATIVE TYPE", "NULL");
    for (Column column : found.table().columns()) {
      columns.row(
          column.name(), column.type(), column.nativeType(), column.nullable() ? "yes" : "no");
    }
    out().println();
    columns.print(out());
  }

  private static String text(Reference reference) {
    return "%s -> %s(%s)"
        .formatted(
            String.join(", ", reference.columns()),
            reference.parent(),
            String.join(", ", reference.parentColumns()));
  }

  private Map<String, Object> json(Found found) {
    return Json.object(
        "name", found.table().name(),
        "view", found.view(),
        "columns", found.table().columns().stream().map(SchemaCommand::json).toList(),
        "key", found.table().primaryKey(),
        "references",
            found.references().stream()
                .map(
                    r ->
                        Json.object(
                            "columns",
                            r.columns(),
                            "parent",
                            r.parent(),
                            "parent_columns",
                            r.parentColumns()))
                .toList());
  }

  static Map<String, Object> json(Column column) {
    return Json.object(
        "name", column.name(),
        "type", column.type(),
        "native_type", column.nativeType(),
        "nullable", column.nullable());
  }
}
