package dev.rowferry.cli;

import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Role;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description = "Invite, list and revoke the controller's users.",
    subcommands = {UserCommand.Invite.class, UserCommand.ListAll.class, UserCommand.Revoke.class})
final class UserCommand {
  enum UserRole {
    ADMIN,
    OPERATOR,
    VIEWER
  }

  @Command(name = "invite", description = "Print a one-time invitation for `rowferry login`.")
  static final class Invite extends FleetCommand {
    @Parameters(paramLabel = "NAME")
    String name;

    @Option(
        names = "--role",
        required = true,
        paramLabel = "ROLE",
        description = "admin; operator, who runs and pauses jobs; or viewer.")
    UserRole role;

    @Option(names = "--expires", paramLabel = "TIME", description = "Default: ${DEFAULT-VALUE}.")
    String expires = "1d";

    @Override
    ExitCode run() {
      return invite(
          InviteRequest.newBuilder().setName(name).setRole(Role.valueOf(role.name())),
          expires,
          "login");
    }
  }

  @Command(name = "list", description = "List users and their roles.")
  static final class ListAll extends FleetCommand {
    @Override
    ExitCode run() {
      return report(
          "users",
          ask(admin -> admin.listUsers(Nothing.getDefaultInstance())).getUsersList().stream()
              .map(
                  user ->
                      Json.object(
                          "name",
                          user.getName(),
                          "role",
                          user.getRole(),
                          "state",
                          user.getRevokedAt() == 0 ? "active" : "revoked",
                          "joined",
                          time(user.getJoinedAt())))
              .toList(),
          "name",
          "role",
          "state",
          "joined");
    }
  }

  @Command(name = "revoke", description = "Shut a user out at once.")
  static final class Revoke extends FleetCommand {
    @Parameters(paramLabel = "NAME")
    String name;

    @Override
    ExitCode run() {
      ask(admin -> admin.revokeUser(named(name)));
      return confirm(name, "revoked");
    }
  }
}
