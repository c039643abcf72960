package dev.rowferry.cli;

import picocli.CommandLine.Command;

@Command(
    name = "feed",
    description = "Look into a drop: list, show, check, export or prune its feeds.",
    subcommands = {
      FeedListCommand.class,
      FeedShowCommand.class,
      FeedCheckCommand.class,
      FeedExportCommand.class,
      FeedPruneCommand.class
    })
final class FeedCommand {}
