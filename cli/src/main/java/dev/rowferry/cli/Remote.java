package dev.rowferry.cli;

import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.wire.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Where a command that names a job or connection on an agent is to go.
 *
 * @param agent empty if the controller can tell
 */
record Remote(String subject, String agent) {
  private static final Set<String> FOR_THIS_END = Set.of("--verbose", "--log-format", "--agent");

  /** JOB is a name if this home is logged in and it neither is a file nor looks like one. */
  static Optional<Remote> ofJob(String job, Invocation invocation) {
    boolean file =
        job.matches("(?is).*([/\\\\].*|\\.ya?ml)")
            || Files.isRegularFile(invocation.resolve(Path.of(job)));
    return !file && isLoggedIn(invocation) ? Optional.of(new Remote(job, "")) : Optional.empty();
  }

  static boolean isLoggedIn(Invocation invocation) {
    return Credential.isHeld(invocation.home(), Credential.Kind.USER);
  }

  /** Sends the command as it was parsed, and prints what comes back. */
  int execute(CommandSpec typed, Invocation invocation) {
    Command.Builder command =
        Command.newBuilder()
            .setVerb(typed.qualifiedName().replaceFirst("\\S+ ", ""))
            .setSubject(subject)
            .setAgent(agent);
    for (OptionSpec option : typed.commandLine().getParseResult().matchedOptionsSet()) {
      String name = option.longestName();
      if (FOR_THIS_END.contains(name)) {
        continue;
      }
      if (!option.typeInfo().isBoolean()) {
        option.originalStringValues().forEach(value -> command.addOptions(name + "=" + value));
      } else if (Boolean.TRUE.equals(option.getValue())) {
        command.addOptions(name);
      }
    }
    return ControllerCalls.execute(command.build(), invocation);
  }
}
