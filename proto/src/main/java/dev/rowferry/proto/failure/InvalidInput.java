package dev.rowferry.proto.failure;

import org.jspecify.annotations.Nullable;

/** The command, the job or a connection's definition is wrong, and a person must edit it. */
public final class InvalidInput extends Failure {
  public InvalidInput(String problem, String remedy) {
    super(problem, remedy);
  }

  public InvalidInput(
      String problem, String remedy, @Nullable String detail, @Nullable Throwable cause) {
    super(problem, remedy, detail, cause);
  }
}
