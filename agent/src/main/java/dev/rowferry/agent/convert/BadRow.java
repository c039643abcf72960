package dev.rowferry.agent.convert;

/** A value of a vector that cannot be converted. Whoever knows its table and key tells the user. */
public final class BadRow extends RuntimeException {
  private final int row;
  private final String reason;
  private final String remedy;

  /** The reason completes "The value ...", and never quotes it. */
  public BadRow(int row, String reason, String remedy) {
    super(reason, null, false, false);
    this.row = row;
    this.reason = reason;
    this.remedy = remedy;
  }

  public int row() {
    return row;
  }

  public String reason() {
    return reason;
  }

  public String remedy() {
    return remedy;
  }
}
