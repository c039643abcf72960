package dev.rowferry.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The list of commands. Building one by reflection is slow, so only those in use are built. */
final class Commands {
  private Commands() {}

  /** In the order that the help shows them. */
  private static List<Class<?>> all() {
    List<Class<?>> commands = new ArrayList<>();
    // Running jobs
    commands.add(DemoCommand.class);
    commands.add(SyncCommand.class);
    commands.add(RunCommand.class);
    commands.add(StatusCommand.class);

    // Writing jobs
    commands.add(InitCommand.class);
    commands.add(ConnectionCommand.class);
    commands.add(SchemaCommand.class);
    commands.add(PreviewCommand.class);
    commands.add(DdlCommand.class);
    commands.add(WatermarkCommand.class);

    // Checking targets
    commands.add(VerifyCommand.class);

    // Feeds and keys
    commands.add(ReplayCommand.class);
    commands.add(FeedCommand.class);
    commands.add(KeyCommand.class);

    // The controller and its agents
    commands.add(ControllerCommand.class);
    commands.add(AgentCommand.class);
    commands.add(JobsCommand.class);
    commands.add(UserCommand.class);
    commands.add(LoginCommand.class);
    commands.add(AuditCommand.class);
    commands.add(ConsoleCommand.class);

    // The shell
    commands.add(CompletionCommand.class);
    return commands;
  }

  /** A parser in which a command that is not wanted has only its name and summary. */
  static CommandLine parser(Root root, Predicate<String> wanted) {
    CommandLine parser = new CommandLine(root);
    for (Class<?> type : all()) {
      Command command = type.getAnnotation(Command.class);
      if (wanted.test(command.name())) {
        parser.addSubcommand(type);
      } else {
        CommandSpec summary = CommandSpec.create();
        summary.usageMessage().description(command.description()).hidden(command.hidden());
        parser.addSubcommand(command.name(), summary);
      }
    }
    return parser
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setOut(root.invocation().out())
        .setErr(root.invocation().err());
  }
}
