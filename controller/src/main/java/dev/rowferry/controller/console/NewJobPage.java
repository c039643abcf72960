package dev.rowferry.controller.console;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rowferry.controller.Services;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.ConnectionFacts;
import dev.rowferry.proto.wire.Problem;
import dev.rowferry.proto.wire.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a choice of agent, connections and tables into the first draft of a job. */
public final class NewJobPage {
  private static final Pattern PLAIN_YAML =
      Pattern.compile("(?i)(?!(true|false|null)$)[a-z_][\\w.-]*");

  /** Each list is empty until what it depends on is chosen. */
  public record Page(
      List<String> agents,
      List<String> sources,
      List<String> targets,
      List<String> tables,
      @Nullable Problem problem) {}

  private final Services services;

  NewJobPage(Services services) {
    this.services = services;
  }

  void show(Visit visit) {
    services.access().require(visit.user(), Role.ADMIN);
    visit.show("newJob", new Page(names(online(visit)), List.of(), List.of(), List.of(), null));
  }

  void choose(Visit visit) {
    services.access().require(visit.user(), Role.ADMIN);
    if (visit.field("step").equals("write")) {
      visit.show("editor", EditorPage.Page.of("job", 0, draft(visit)));
      return;
    }
    List<AgentView> agents = online(visit);
    List<ConnectionFacts> databases =
        agents.stream()
            .filter(agent -> agent.getMember().getName().equals(visit.field("agent")))
            .flatMap(agent -> agent.getInventory().getConnectionsList().stream())
            .filter(connection -> connection.getKind().equals("database"))
            .toList();
    List<String> sources = databases.stream().map(ConnectionFacts::getName).toList();
    List<String> targets =
        databases.stream()
            .filter(ConnectionFacts::getWrite)
            .map(ConnectionFacts::getName)
            .filter(name -> !name.equals(visit.field("source")))
            .toList();
    List<String> tables = List.of();
    Problem problem = null;
    try {
      if (sources.contains(visit.field("source"))) {
        tables = tables(visit);
      }
    } catch (Failure e) {
      problem = Problems.of(e);
    }
    visit.show("newJob", new Page(names(agents), sources, targets, tables, problem));
  }

  private List<AgentView> online(Visit visit) {
    return services.members().agents(visit.user()).stream()
        .filter(agent -> agent.getState() == AgentView.State.ONLINE)
        .toList();
  }

  private static List<String> names(List<AgentView> agents) {
    return agents.stream().map(agent -> agent.getMember().getName()).toList();
  }

  private List<String> tables(Visit visit) {
    Command.Builder schema =
        Command.newBuilder()
            .setVerb("schema")
            .setAgent(visit.field("agent"))
            .setSubject(visit.field("source"))
            .addOptions("--json");
    try {
      return new ObjectMapper()
          .readTree(Answer.to(schema, services, visit.user()))
          .path("tables")
          .valueStream()
          .map(table -> table.path("name").asText())
          .toList();
    } catch (JsonProcessingException e) {
      throw new Failure("The agent's list of tables cannot be read", "Look at its log", null, e);
    }
  }

  private static String draft(Visit visit) {
    List<String> lines = new ArrayList<>();
    lines.add("name: " + scalar(visit.field("name").strip()));
    lines.add("agent: " + scalar(visit.field("agent")));
    if (!visit.field("every").isEmpty()) {
      lines.add("every: " + visit.field("every"));
    }
    lines.add("source:");
    lines.add("  connection: " + scalar(visit.field("source")));
    if (!visit.fields("table").isEmpty()) {
      lines.add("  tables:");
      visit.fields("table").forEach(table -> lines.add("    - " + scalar(table)));
    }
    if (visit.field("target").isEmpty()) {
      lines.add("publish: {drop: DROP, feed: " + scalar(visit.field("source")) + "}");
    } else {
      lines.add("targets:");
      lines.add("  - connection: " + scalar(visit.field("target")));
    }
    return String.join("\n", lines) + "\n";
  }

  /** A JSON string is a YAML one. */
  private static String scalar(String text) {
    return PLAIN_YAML.matcher(text).matches() ? text : TextNode.valueOf(text).toString();
  }
}
