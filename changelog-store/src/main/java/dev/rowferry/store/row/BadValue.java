package dev.rowferry.store.row;

/**
 * A value that a type cannot hold exactly. Whoever knows the table, key and column catches it and
 * tells the user.
 */
public final class BadValue extends RuntimeException {
  private final String reason;

  /** The reason completes "The value ...", and never quotes it. */
  public BadValue(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
