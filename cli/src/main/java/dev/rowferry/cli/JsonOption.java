package dev.rowferry.cli;

import picocli.CommandLine.Option;

/** The mixin of every command that reports. */
final class JsonOption {
  @Option(names = "--json", description = "Print the result as JSON.")
  boolean wanted;
}
