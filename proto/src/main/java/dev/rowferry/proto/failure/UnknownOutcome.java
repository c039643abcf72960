package dev.rowferry.proto.failure;

import org.jspecify.annotations.Nullable;

/**
 * A commit was sent and no answer came. Nothing may be undone or repeated until the commit point
 * has been read again, which every run does first.
 */
public final class UnknownOutcome extends PassingFault {
  public UnknownOutcome(String problem, @Nullable String detail, Throwable cause) {
    super(problem, "Run the job again: it finds out what happened, and finishes", detail, cause);
  }
}
