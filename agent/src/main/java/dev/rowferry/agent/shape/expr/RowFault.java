package dev.rowferry.agent.shape.expr;

/** An expression has no value for one row of a batch. */
public final class RowFault extends RuntimeException {
  private final int row;
  private final String reason;

  RowFault(int row, String reason) {
    super(reason, null, false, false);
    this.row = row;
    this.reason = reason;
  }

  public int row() {
    return row;
  }

  /** Completes "The value ...", and never quotes it. */
  public String reason() {
    return reason;
  }
}
