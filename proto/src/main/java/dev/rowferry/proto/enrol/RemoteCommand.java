package dev.rowferry.proto.enrol;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.Role;
import java.util.List;
import java.util.stream.Stream;

/**
 * The commands that run on an agent, with their options. The controller checks the caller's role
 * against this, and the agent checks the options again, since none may name a file or a URL.
 */
public enum RemoteCommand {
  RUN(Role.OPERATOR, "dry-run resync allow-deletes accept-columns adopt table="),
  REPLAY(Role.OPERATOR, "from= to= dry-run allow-deletes"),
  VERIFY(Role.OPERATOR, "repair allow-deletes rows= table="),
  PREVIEW(Role.OPERATOR, "rows="),
  DDL(Role.VIEWER, "execute recreate dialect= source"),
  STATUS(Role.VIEWER, ""),
  SCHEMA(Role.OPERATOR, "mermaid table="),
  CONNECTION_TEST(Role.OPERATOR, "");

  private static final int MAX_OPTIONS = 1000;

  private final Role role;
  private final String options;

  RemoteCommand(Role role, String options) {
    this.role = role;
    this.options = "json " + options;
  }

  /** Refuses a verb or an option that is not listed here. */
  public static RemoteCommand of(Command command) {
    RemoteCommand known =
        Stream.of(values())
            .filter(each -> each.verb().equals(command.getVerb()))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidInput(
                        "`" + command.getVerb() + "` cannot run on an agent",
                        "Run it on the agent's machine"));
    if (command.getOptionsCount() > MAX_OPTIONS) {
      throw new InvalidInput("The command has more than " + MAX_OPTIONS + " options", "Give fewer");
    }
    List<String> allowed = Stream.of(known.options.split(" ")).map(name -> "--" + name).toList();
    for (String option : command.getOptionsList()) {
      String name = option.replaceFirst("(?s)=.*", "=");
      if (!allowed.contains(name)) {
        throw new InvalidInput(
            "`" + known.verb() + " " + name.replace("=", "") + "` cannot run on an agent",
            name.equals("--follow")
                ? "The agent keeps the schedule itself: watch it with `rowferry job logs NAME --follow`"
                : "Leave the option out, or run a job file on the agent's machine");
      }
    }
    if (!command.getDraft().isEmpty()
        && ((known != PREVIEW && known != DDL) || known.writes(command))) {
      throw new InvalidInput(
          "An unsaved job can only show its rows or its table script", "Save it first");
    }
    return known;
  }

  public String verb() {
    return Names.of(this).replace('_', ' ');
  }

  public boolean isAboutJob() {
    return this != SCHEMA && this != CONNECTION_TEST;
  }

  /** Whether its output holds keys or values, which needs {@code preview: true}. */
  public boolean showsRows() {
    return this == PREVIEW || this == VERIFY;
  }

  /** Whether it changes a target or a feed, and so takes the job's turn and enters its history. */
  public boolean writes(Command command) {
    List<String> given = command.getOptionsList();
    return switch (this) {
      case RUN, REPLAY -> !given.contains("--dry-run");
      case VERIFY -> given.contains("--repair");
      case DDL -> given.contains("--execute");
      default -> false;
    };
  }

  /** A draft holds SQL of the caller's choosing, so it needs the role that may apply jobs. */
  public Role requiredRole(Command command) {
    return (this == DDL && writes(command)) || !command.getDraft().isEmpty() ? Role.ADMIN : role;
  }
}
