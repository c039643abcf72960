package dev.rowferry.cli;

/** What the process tells its caller. The numbers are a contract. */
enum ExitCode {
  DONE(0),
  FAILED(1),
  INVALID(2),
  DIFFERENT(3),
  REJECTED_ROWS(4);

  private final int number;

  ExitCode(int number) {
    this.number = number;
  }

  int number() {
    return number;
  }
}
