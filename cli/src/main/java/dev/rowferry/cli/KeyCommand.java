package dev.rowferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.crypto.PublicKey;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "key",
    description = "Print this home's public key, for a partner's recipients or publishers.",
    subcommands = {KeyCommand.Rotate.class, KeyCommand.Export.class, KeyCommand.Import.class})
final class KeyCommand extends Subcommand {
  @Mixin JsonOption json;

  @Override
  ExitCode run() {
    return print(this, json, keyring(this).current().publicKey());
  }

  private static Keyring keyring(Subcommand command) {
    return new Keyring(command.invocation().home().path());
  }

  private static ExitCode print(Subcommand command, JsonOption json, PublicKey key) {
    command.out().println(json.wanted ? Json.text(Json.object("key", key)) : key);
    return ExitCode.DONE;
  }

  @Command(
      name = "rotate",
      description = "Make a new key and print it. Old keys still read their logs.")
  static final class Rotate extends Subcommand {
    @Mixin JsonOption json;

    @Override
    ExitCode run() {
      PublicKey key = keyring(this).rotate();
      err()
          .println(
              "Give the new key to every partner. Their writers wait at this home's next log until it"
                  + " is among their publishers.");
      return print(this, json, key);
    }
  }

  @Command(
      name = "export",
      description =
          "Print this home's secret keys and mask secret, to move them to another machine.",
      footer = {"", "Example:", "  rowferry key export | ssh other rowferry key import"})
  static final class Export extends Subcommand {
    @Parameters(
        arity = "0..1",
        paramLabel = "FILE",
        description = "A new file, in place of standard output.")
    @Nullable Path file;

    @Override
    ExitCode run() throws IOException {
      String secrets = keyring(this).export();
      if (file == null) {
        out().print(secrets);
        return ExitCode.DONE;
      }
      Path target = invocation().resolve(file);
      if (Files.exists(target)) {
        throw new InvalidInput(target + " exists", "Name a new file");
      }
      // A temporary file is private from the moment that it exists.
      Path written = Files.createTempFile(requireNonNull(target.getParent()), "keys", ".tmp");
      Files.move(Files.writeString(written, secrets), target);
      return ExitCode.DONE;
    }
  }

  @Command(
      name = "import",
      description = "Take over the keys and mask secret that another home exported.")
  static final class Import extends Subcommand {
    @Mixin JsonOption json;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: standard input.")
    @Nullable Path file;

    @Override
    ExitCode run() throws IOException {
      StringWriter text = new StringWriter();
      try (Reader in =
          file == null
              ? invocation().in()
              : new InputStreamReader(Files.newInputStream(invocation().resolve(file)), UTF_8)) {
        for (int next; text.getBuffer().length() < Keyring.MAX_BYTES && (next = in.read()) >= 0; ) {
          text.write(next);
        }
      }
      String origin = file == null ? "Standard input" : file.toString();
      return print(this, json, keyring(this).importKeys(text.toString(), origin));
    }
  }
}
