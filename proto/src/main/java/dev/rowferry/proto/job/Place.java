package dev.rowferry.proto.job;

import dev.rowferry.proto.failure.InvalidInput;

/** A line of a file that a person wrote, counted from 1. */
public record Place(String file, int line) {
  /** For what comes from the command line or from code. */
  public static final Place NOWHERE = new Place("", 0);

  /** An error whose problem begins with this place. */
  public InvalidInput invalid(String problem, String remedy) {
    return new InvalidInput(line == 0 ? problem : this + ": " + problem, remedy);
  }

  @Override
  public String toString() {
    return file + ", line " + line;
  }
}
