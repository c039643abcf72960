package dev.rowferry.store.log;

import dev.rowferry.proto.failure.Failure;

/** A log that cannot be applied. Nothing of it has been. */
public final class RefusedLog extends Failure {
  /** Why, by what must happen next. */
  public enum Reason {
    /** It is not there, though later ones are. */
    MISSING,
    DAMAGED,
    NEWER_FORMAT,
    UNKNOWN_PUBLISHER,
    NOT_A_RECIPIENT,
    /** It does not go on from the position that was given. */
    FOREIGN,
    LOWER_EPOCH
  }

  private final Reason reason;

  RefusedLog(Reason reason, String problem, String remedy) {
    super(problem, remedy);
    this.reason = reason;
  }

  static RefusedLog damaged(String what, String how) {
    return new RefusedLog(
        Reason.DAMAGED,
        what + " is damaged: " + how,
        "Restore the file, or have the publisher run its job with --resync and then do so here");
  }

  public Reason reason() {
    return reason;
  }
}
