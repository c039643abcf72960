package dev.rowferry.store.log;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Durations;
import java.time.Duration;

/** A feed whose reader has not been heard from for longer than a writer allows. */
public final class StaleFeed extends Failure {
  StaleFeed(Feed feed, String why, Duration staleAfter) {
    super(
        "The "
            + feed
            + " is stale: "
            + why
            + ", and stale_after is "
            + Durations.format(staleAfter),
        "Ask the publisher whether its job runs, and reaches the drop");
  }
}
