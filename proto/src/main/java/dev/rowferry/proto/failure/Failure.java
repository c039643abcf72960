package dev.rowferry.proto.failure;

import org.jspecify.annotations.Nullable;

/**
 * Work that stopped, told so that a user can act on it. Trying again unchanged will not help; the
 * subclasses stand for the other next moves.
 *
 * <p>The problem and the remedy name tables, columns and causes, and may leave this machine. Keys,
 * values and a server's own words, which may quote them, belong in the detail, which may not.
 */
public class Failure extends RuntimeException {
  private final String problem;
  private final String remedy;
  private final @Nullable String detail;

  /** Both arguments are sentences without their full stop. */
  public Failure(String problem, String remedy) {
    this(problem, remedy, null, null);
  }

  public Failure(
      String problem, String remedy, @Nullable String detail, @Nullable Throwable cause) {
    super(problem + (detail == null ? "" : " (" + detail + ")") + ". " + remedy + ".", cause);
    this.problem = problem;
    this.remedy = remedy;
    this.detail = detail;
  }

  public final String problem() {
    return problem;
  }

  public final String remedy() {
    return remedy;
  }

  public final @Nullable String detail() {
    return detail;
  }

  /** The message without keys or values, for the controller and for webhooks. */
  public final String publicMessage() {
    return problem + ". " + remedy + ".";
  }
}
