package dev.rowferry.store.log;

/** Bytes that break the format. Whoever knows which file they are from tells the user. */
final class Malformed extends RuntimeException {
  private final String reason;

  Malformed(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  static void require(boolean condition, String reason) {
    if (!condition) {
      throw new Malformed(reason);
    }
  }

  String reason() {
    return reason;
  }
}
