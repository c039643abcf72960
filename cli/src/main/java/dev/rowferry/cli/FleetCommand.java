package dev.rowferry.cli;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Durations;
import dev.rowferry.proto.wire.AdminGrpc;
import dev.rowferry.proto.wire.InviteReply;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A command that the controller answers, for the user who is logged in to this home. */
abstract class FleetCommand extends Subcommand {
  @Mixin JsonOption json;

  final <T> T ask(Function<AdminGrpc.AdminBlockingStub, T> call) {
    return ControllerCalls.call(invocation().home(), dial -> call.apply(dial.admin()));
  }

  static Named named(String name) {
    return Named.newBuilder().setName(name).build();
  }

  static @Nullable Instant time(long millis) {
    return millis == 0 ? null : Instant.ofEpochSecond(millis / 1000);
  }

  static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  /** Prints a list as one JSON array under the key, or as a table of the named fields. */
  final ExitCode report(String key, List<Map<String, Object>> items, String... shown) {
    if (json.wanted) {
      out().println(Json.text(Json.object(key, items)));
      return ExitCode.DONE;
    }
    Table table =
        new Table(
            Stream.of(shown)
                .map(field -> field.replace('_', ' ').toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
    items.forEach(
        item -> table.row(Stream.of(shown).map(field -> cell(item.get(field))).toArray()));
    table.print(out());
    return ExitCode.DONE;
  }

  private static @Nullable Object cell(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
    return value instanceof Enum<?> constant ? Names.of(constant) : value;
  }

  /** Confirms that something was done to one thing. */
  final ExitCode confirm(String name, String done) {
    out()
        .println(
            json.wanted
                ? Json.text(Json.object("status", "ok", "name", name))
                : Table.printable(name + " " + done));
    return ExitCode.DONE;
  }

  final ExitCode invite(InviteRequest.Builder request, String validFor, String use) {
    Duration validity = Durations.parse(validFor);
    if (validity.isZero()) {
      throw new InvalidInput("--expires cannot be zero", "Give a time such as 10m or 7d");
    }
    InviteReply reply =
        ask(admin -> admin.invite(request.setValidMillis(validity.toMillis()).build()));
    out()
        .println(
            json.wanted
                ? Json.text(
                    Json.object(
                        "invitation", reply.getInvitation(), "expires", time(reply.getExpiresAt())))
                : reply.getInvitation());
    err()
        .println(
            "Use it with `rowferry "
                + use
                + " INVITATION` before "
                + time(reply.getExpiresAt())
                + ". Keep it as you would a password.");
    return ExitCode.DONE;
  }
}
