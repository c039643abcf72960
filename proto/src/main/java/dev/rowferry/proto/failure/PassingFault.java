package dev.rowferry.proto.failure;

import org.jspecify.annotations.Nullable;

/** A fault that may be gone on the next try, such as a lost connection or a deadlock. */
public class PassingFault extends Failure {
  public PassingFault(String problem, String remedy) {
    super(problem, remedy);
  }

  public PassingFault(
      String problem, String remedy, @Nullable String detail, @Nullable Throwable cause) {
    super(problem, remedy, detail, cause);
  }
}
