package dev.rowferry.cli;

import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes. */
@Command(
    name = "rowferry",
    description = "Keeps tables in one database equal to a query on another.",
    synopsisSubcommandLabel = "COMMAND",
    versionProvider = Root.Version.class,
    footer = {"", "Start with `rowferry demo`. `rowferry COMMAND --help` describes a command."})
final class Root {
  private final Invocation invocation;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Log each step, and the stack trace of a failure.")
  boolean verbose;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "text (default) or json, one object on a line.")
  Logging.Format logFormat = Logging.Format.TEXT;

  Root(Invocation invocation) {
    this.invocation = invocation;
  }

  Invocation invocation() {
    return invocation;
  }

  static String versionNumber() {
    return Objects.requireNonNullElse(
        Root.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"rowferry " + versionNumber()};
    }
  }
}
