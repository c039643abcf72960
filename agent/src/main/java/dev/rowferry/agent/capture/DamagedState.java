package dev.rowferry.agent.capture;

import dev.rowferry.proto.failure.Failure;
import org.jspecify.annotations.Nullable;

/** The state cannot be trusted. It is a cache, so the reader starts it again and sends a base. */
public final class DamagedState extends Failure {
  DamagedState(String how, @Nullable Throwable cause) {
    super("The reader's state is damaged: " + how, "Run the job with --resync", null, cause);
  }
}
