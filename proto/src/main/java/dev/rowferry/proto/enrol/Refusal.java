package dev.rowferry.proto.enrol;

import dev.rowferry.proto.failure.Failure;

/** The controller will not do this for this caller. */
public final class Refusal extends Failure {
  public enum Reason {
    /** No certificate, or one that is revoked or expired; or a spent invitation. */
    NOT_A_MEMBER,
    NOT_ALLOWED
  }

  private final Reason reason;

  public Refusal(Reason reason, String problem, String remedy) {
    super(problem, remedy);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
